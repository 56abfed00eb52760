#include "core/source/wrapped_source.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/source/c_piece.h"
#include "core/source/c_text.h"

#include <algorithm>
#include <functional>
#include <set>
#include <stdexcept>
#include <utility>

namespace clwb {
namespace {

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool isLineEnd(char character) {
    return character == '\n' || character == '\r';
}

bool isComment(std::string_view piece) {
    return piece.starts_with("//") || piece.starts_with("/*");
}

/// White space, or a backslash that continues a line.
bool isSpacing(std::string_view piece) {
    return std::string_view(" \t\f\v\r\n").find(piece.back()) != std::string_view::npos && piece[0] != '"' &&
           piece[0] != '\'' && !isComment(piece);
}

/// One piece of the host's string. All are parts of the file's text.
struct StringPiece {
    enum class Kind { Raw, Macro, Quoted };

    Kind kind = Kind::Raw;
    std::string_view opening; ///< the macro's name, the raw string's delimiter, or the quote
    std::string_view content;
    bool isClosed = true;
};

/// A statement of the host's C++, as far as it may declare a string.
struct HostStatement {
    std::vector<std::string_view> start; ///< the tokens before the first piece
    std::vector<StringPiece> pieces;
    std::string_view nameAfterPiece; ///< the first name that follows a piece
    bool hasNameBetweenPieces = false;

    bool declaresString() const {
        return std::ranges::any_of(start, [](std::string_view word) {
            return isAmong(word, {"char", "string", "string_view", "auto", "return", "+="});
        });
    }

    /// Other strings are build options, names and messages.
    bool holdsCode() const {
        return (start.empty() || declaresString()) && std::ranges::any_of(pieces, [&](const StringPiece& piece) {
                   return (piece.kind == StringPiece::Kind::Raw && start.empty()) ||
                          (piece.kind != StringPiece::Kind::Quoted &&
                           piece.content.find_first_of(";{#") != std::string_view::npos);
               });
    }
};

/// Reads a file as the host's compiler would, as far as is needed to find its strings.
class HostReader {
public:
    explicit HostReader(std::string_view text) : m_rest(text) {
        statements.emplace_back();
        while (!m_rest.empty() && !isOpenCl) {
            const std::string_view token = take();
            if (isComment(token))
                comments.push_back(token);
            else if (token == "#")
                readDirective(token);
            else if (!isSpacing(token))
                readToken(token);
        }
    }

    std::vector<HostStatement> statements;
    std::vector<std::string_view> comments;
    std::vector<std::string_view> directives;
    /// Of the macros that make a string, those that expand the host's macros in it first.
    std::set<std::string_view> expandingMacros;
    std::set<std::string_view> stringMacros;
    std::string_view strayBracket; ///< a ) that closes nothing
    bool isOpenCl = false;         ///< OpenCL C stands outside all strings, so the file is not wrapped

private:
    std::string_view take(std::size_t length) {
        const std::string_view taken = m_rest.substr(0, length);
        m_rest.remove_prefix(taken.size());
        return taken;
    }
    std::string_view take() { return take(lengthOfPiece(m_rest)); }

    void readDirective(std::string_view hash) {
        while (!m_rest.empty() && !isLineEnd(m_rest[0]))
            take();
        const CText line(directives.emplace_back(hash.data(), m_rest.data()));
        for (const auto& [name, definition] : line.macros) {
            const Tokens all = definition;
            const std::size_t bodyAt = !all.empty() && all[0] == "(" ? inside(all, 0).size() + 2 : all.size();
            const Tokens body = all.subspan(std::min(bodyAt, all.size()));
            if (body.size() == 4 && body[1] == "(" &&
                (stringMacros.contains(body[0].text) || namesString(body[0].text)))
                expandingMacros.insert(name);
            const bool makesString = expandingMacros.contains(name) || (body.size() == 2 && body[0] == "#");
            (makesString ? stringMacros : m_otherMacros).insert(name);
        }
    }

    static bool namesString(std::string_view name) {
        const std::string lower = lowered(name);
        return isAmong(name, {"STR", "XSTR", "QUOTE"}) || name.find("STRING") != name.npos ||
               lower.find("stringif") != lower.npos || lower.find("stringiz") != lower.npos;
    }

    /// The macro is often defined in the file that includes this one, so its name or its place must tell.
    bool makesString(std::string_view name) const {
        if (m_otherMacros.contains(name) || !isIdentifier(name))
            return false;
        const bool isUpperCase = std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
        const std::vector<std::string_view>& start = statements.back().start;
        const bool initializesPointer = start.size() > 3 && start.back() == "=" &&
                                        (start[start.size() - 3] == "string" ||
                                         (start[start.size() - 3] == "*" && start[start.size() - 4] == "char"));
        return stringMacros.contains(name) || namesString(name) || (isUpperCase && initializesPointer);
    }

    void readToken(std::string_view token) {
        const std::string_view previous = std::exchange(m_previous, token);
        isOpenCl = isAmong(token, {"__kernel", "__global", "__constant", "__local", "get_global_id"}) ||
                   (previous == "kernel" && isAmong(token, {"void", "__attribute__"})) ||
                   (isAmong(previous, {"constant", "global"}) && isIdentifier(token)) ||
                   (previous == "char" && token == "constant");
        if (isAmong(token, {"R", "u8R"}) && m_rest.starts_with('"') && readRawString())
            return;
        if (token.size() > 1 && token[0] == '"' && token.back() == '"')
            return add({StringPiece::Kind::Quoted, token.substr(0, 1), token.substr(1, token.size() - 2)});
        if (const std::size_t next = m_rest.find_first_not_of(" \t\r\n");
            next != m_rest.npos && m_rest[next] == '(' && makesString(token)) {
            take(next + 1);
            return readArgument(token);
        }
        m_depth += int{token == "("} - int{token == ")"};
        if (m_depth < 0 && strayBracket.empty())
            strayBracket = token;
        HostStatement& statement = statements.back();
        if (token == ";" || token == "}" || (token == "{" && previous == ")")) {
            if (statement.pieces.empty())
                statement = {};
            else
                statements.emplace_back();
        } else if (statement.pieces.empty()) {
            statement.start.push_back(token);
        } else if (statement.nameAfterPiece.empty() && isIdentifier(token) && !isAmong(token, {"std", "string"})) {
            statement.nameAfterPiece = token;
        }
    }

    void add(const StringPiece& piece) {
        HostStatement& statement = statements.back();
        statement.hasNameBetweenPieces = !statement.nameAfterPiece.empty();
        statement.pieces.push_back(piece);
    }

    bool readRawString() {
        constexpr std::size_t longestDelimiter = 16;
        const std::size_t open = m_rest.substr(0, longestDelimiter + 2).find_first_of("() \\\t\r\n");
        if (open == m_rest.npos || m_rest[open] != '(')
            return false;
        const std::string_view delimiter = take(open + 1).substr(1, open - 1);
        const std::size_t end = m_rest.find(formatted("){}\"", delimiter));
        add({StringPiece::Kind::Raw, delimiter, take(end), end != m_rest.npos});
        take(delimiter.size() + 2);
        return true;
    }

    /// If a bracket is missing, the argument is the rest of the file, and the driver's compiler will say where.
    void readArgument(std::string_view macro) {
        const char* begin = m_rest.data();
        for (int depth = 1; !m_rest.empty();) {
            depth += int{m_rest[0] == '('} - int{m_rest[0] == ')'};
            if (depth == 0)
                break;
            take();
        }
        add({StringPiece::Kind::Macro, macro, {begin, m_rest.data()}});
        take(1);
    }

    std::string_view m_rest;
    std::string_view m_previous;
    std::set<std::string_view> m_otherMacros;
    int m_depth = 0;
};

/// Starts with a blank copy of the file, and puts back what the driver is to get.
class Unwrapper {
public:
    Unwrapper(std::string_view text, const HostReader& host) : m_text(text), m_result(text) {
        std::ranges::replace_if(m_result, std::not_fn(isLineEnd), ' ');
        if (!host.strayBracket.empty())
            fail(host.strayBracket, "has a ) too many, or an earlier line has, which ends the wrapper early");
        bool seesHostMacros = false;
        for (const HostStatement& statement : host.statements) {
            if (!statement.holdsCode())
                continue;
            if (statement.hasNameBetweenPieces)
                fail(statement.nameAfterPiece,
                     formatted("puts {} between the pieces of the string, and only the host knows its text: write that "
                               "text in its place",
                               statement.nameAfterPiece));
            for (const StringPiece& piece : statement.pieces) {
                keepPiece(piece);
                seesHostMacros = seesHostMacros || host.expandingMacros.contains(piece.opening);
            }
        }
        keepDirectives(host, seesHostMacros);
        checkEscapedLineEnds();
        for (const std::string_view comment : host.comments)
            keep(comment);
    }

    std::string result() const {
        std::string result;
        std::size_t copied = 0;
        for (const std::size_t lineEnd : m_continuedLineEnds) {
            result.append(m_result, copied, lineEnd - copied).append("\\");
            copied = lineEnd;
        }
        return result.append(m_result, copied);
    }

private:
    std::size_t offsetOf(std::string_view part) const { return static_cast<std::size_t>(part.data() - m_text.data()); }
    void keep(std::string_view part) { part.copy(m_result.data() + offsetOf(part), part.size()); }

    [[noreturn]] void fail(std::string_view at, const std::string& cause) const {
        const std::size_t line = splitLines(std::string(m_text.substr(0, offsetOf(at))) + ".").size();
        throw std::runtime_error(formatted("it is wrapped as a C++ string, and line {} {}", line, cause));
    }

    void keepPiece(const StringPiece& piece) {
        if (!piece.isClosed)
            fail(piece.opening, formatted("opens a raw string that never ends: close it with ){}\"", piece.opening));
        if (piece.kind == StringPiece::Kind::Raw)
            keep(piece.content);
        else
            keepEscapedText(piece);
    }

    /// In a macro's argument the host's compiler makes spaces of line ends and comments, and only a \n ends a line. So
    /// a directive that follows a \n lasts until the next \n.
    void keepEscapedText(const StringPiece& piece) {
        bool followsEscape = false, isInDirective = false;
        std::vector<std::size_t> lineEnds; // since the directive's latest token
        for (std::string_view rest = piece.content; !rest.empty();) {
            const bool isEscape = rest.size() > 1 && rest[0] == '\\' && !isLineEnd(rest[1]);
            const std::string_view token = rest.substr(0, isEscape ? 2 : lengthOfPiece(rest));
            rest.remove_prefix(token.size());
            if (token == "\\n") {
                m_escapedLineEnds.push_back(offsetOf(token));
                followsEscape = true;
                isInDirective = false;
                lineEnds.clear();
            } else if (isEscape) {
                if (token != "\\t" && token != "\\r")
                    fail(token, formatted("has the escape {}: put that code in a raw string", token));
            } else if (isLineEnd(token[0]) && isInDirective) {
                lineEnds.push_back(offsetOf(token));
            } else if (isSpacing(token) || isComment(token)) {
                if (piece.kind == StringPiece::Kind::Quoted && isComment(token))
                    rest = skipComment(token, rest);
                else if (!token.starts_with("//") || !isInDirective)
                    keep(token);
            } else {
                keep(token);
                isInDirective = isInDirective || (std::exchange(followsEscape, false) && token == "#");
                m_continuedLineEnds.insert(lineEnds.begin(), lineEnds.end());
                lineEnds.clear();
            }
        }
    }

    /// What follows a comment in a quoted string, where a \n ends one that starts with two slashes.
    static std::string_view skipComment(std::string_view comment, std::string_view rest) {
        const std::size_t end = comment.starts_with("//") ? comment.find("\\n") : comment.npos;
        return end == comment.npos ? rest : std::string_view(comment.data() + end, rest.data() + rest.size());
    }

    /// The host's conditions choose among the pieces, so they stay, with the macros that they test. So does an #include
    /// of further pieces.
    void keepDirectives(const HostReader& host, bool seesHostMacros) {
        std::set<std::string_view> tested;
        for (const std::string_view directive : host.directives)
            for (const std::vector<Token>& words : CText(directive).directives)
                if (isAmong(words[0].text, {"if", "ifdef", "ifndef", "elif"}))
                    for (const Token& word : words)
                        tested.insert(word.text);
        for (const std::string_view directive : host.directives) {
            for (const std::vector<Token>& words : CText(directive).directives) {
                const std::string_view operand = words.size() > 1 ? words[1].text : "";
                const bool namesHostHeader = !operand.starts_with('"') || operand.ends_with(".h\"") ||
                                             operand.ends_with(".hpp\"") || operand.ends_with(".hh\"");
                if (isAmong(words[0].text, {"if", "ifdef", "ifndef", "elif", "else", "endif", "error"}) ||
                    (words[0] == "include" && !namesHostHeader) ||
                    (isAmong(words[0].text, {"define", "undef"}) && !host.stringMacros.contains(operand) &&
                     (seesHostMacros || tested.contains(operand))))
                    keep(directive);
            }
        }
    }

    /// A \n has become spaces, which is the same unless it parted a directive from other code on its line.
    void checkEscapedLineEnds() const {
        const std::string_view result = m_result;
        std::size_t start = 0;
        bool hasCode = false, hasDirective = false;
        for (std::size_t at = 0; at <= result.size(); ++at) {
            const bool endsLine = at == result.size() || isLineEnd(result[at]);
            if (!endsLine && !std::ranges::binary_search(m_escapedLineEnds, at))
                continue;
            const std::string_view part = trimmed(result.substr(start, at - start));
            if (!part.empty() && !isComment(part)) {
                hasDirective = hasDirective || part[0] == '#';
                if (std::exchange(hasCode, true) && hasDirective)
                    fail(m_text.substr(start), "has a directive and other code, parted only by \\n: give the "
                                               "directive a line of its own");
            }
            if (endsLine)
                hasCode = hasDirective = false;
            start = at + 1;
        }
    }

    std::string_view m_text;
    std::string m_result;
    std::vector<std::size_t> m_escapedLineEnds; ///< where a \n stood, in order
    std::set<std::size_t> m_continuedLineEnds;  ///< the line ends that need a backslash before them
};

} // namespace

std::string unwrappedSource(std::string_view text) {
    const HostReader host(text);
    if (host.isOpenCl || std::ranges::none_of(host.statements, &HostStatement::holdsCode))
        return std::string(text);
    return Unwrapper(text, host).result();
}

} // namespace clwb
