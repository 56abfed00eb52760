#include "core/source/declarations.h"

#include "core/base/text.h"
#include "core/source/c_text.h"

#include <algorithm>

namespace clwb {
namespace {

bool isAmong(const Token& token, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, token.text) != words.end();
}

/// The index after the token, or after its closing bracket if it opens one.
std::size_t skipGroup(Tokens tokens, std::size_t index) {
    return std::min(tokens.size(),
                    index + (isAmong(tokens[index], {"(", "[", "{"}) ? inside(tokens, index).size() + 2 : 1));
}

/// The tokens on one line, with a space wherever the source has anything between two of them.
std::string spelling(Tokens tokens) {
    constexpr std::size_t longest = 300;
    std::string text;
    for (std::size_t i = 0; i < tokens.size() && text.size() < longest; ++i) {
        const bool follows = i == 0 || tokens[i - 1].text.data() + tokens[i - 1].text.size() == tokens[i].text.data();
        text.append(follows ? "" : " ").append(tokens[i].text);
    }
    return text.size() < longest ? text : text + " …";
}

class DeclarationScanner {
public:
    explicit DeclarationScanner(std::string_view text) : m_text(text) {}

    std::vector<Declaration> scan() {
        const CText source(m_text);
        scanStatements(withoutAttributes(source.code), {}, 0);
        for (const std::vector<Token>& directive : source.directives)
            if (directive.size() > 1 && directive[0] == "define")
                add(directive[1], {.kind = Declaration::Kind::Macro, .text = "#" + spelling(directive)});
        std::ranges::stable_sort(m_found, {}, &Declaration::offset);
        return std::move(m_found);
    }

private:
    static constexpr int deepest = 64;

    /// What all the declarations of a block share.
    using Context = Declaration;

    std::size_t offsetOf(const Token& token) const {
        return static_cast<std::size_t>(token.text.data() - m_text.data());
    }

    /// For the block that ends just before the token at `end`.
    Context localTo(Tokens tokens, std::size_t end) const { return {.scopeEnd = offsetOf(tokens[end - 1]) + 1}; }

    void add(const Token& name, Declaration declaration) {
        declaration.name = name.text;
        declaration.line = name.line;
        declaration.offset = offsetOf(name);
        m_found.push_back(std::move(declaration));
    }

    /// The index after the statement that begins at `index`. It ends with a semicolon, or with a block after a `)`.
    static std::size_t endOfStatement(Tokens tokens, std::size_t index) {
        bool hasValue = false; // braces after a = hold values
        for (const std::size_t first = index; index < tokens.size(); index = skipGroup(tokens, index)) {
            if (tokens[index] == ";" ||
                (tokens[index] == "{" && !hasValue && (index == first || tokens[index - 1] == ")")))
                return skipGroup(tokens, index);
            hasValue = hasValue || tokens[index] == "=";
        }
        return index;
    }

    void scanStatements(Tokens tokens, const Context& context, int depth) {
        for (std::size_t i = 0; i < tokens.size() && depth < deepest;) {
            const bool hasParentheses = i + 1 < tokens.size() && tokens[i + 1] == "(";
            if (tokens[i] == "{") {
                const std::size_t end = skipGroup(tokens, i);
                scanStatements(inside(tokens, i), localTo(tokens, end), depth + 1);
                i = end;
            } else if (hasParentheses && isAmong(tokens[i], {"for", "if", "while", "switch"})) {
                const std::size_t body = skipGroup(tokens, i + 1);
                if (const Tokens head = inside(tokens, i + 1); tokens[i] == "for" && !head.empty())
                    scanStatements(head.first(endOfStatement(head, 0)), localTo(tokens, endOfStatement(tokens, body)),
                                   depth + 1);
                i = body;
            } else if (isAmong(tokens[i], {"else", "do", ":", "case", "default"}) ||
                       (i + 1 < tokens.size() && tokens[i + 1] == ":")) {
                ++i;
            } else {
                const std::size_t end = endOfStatement(tokens, i);
                scanStatement(tokens.subspan(i, end - i), context, depth);
                i = end;
            }
        }
    }

    void scanStatement(Tokens statement, Context context, int depth) {
        if (isAmong(statement[0], {"return", "goto", "sizeof"}))
            return;
        if (statement.back() == ";")
            statement = statement.first(statement.size() - 1);
        std::size_t brace = 0, lastGroup = 0;
        for (; brace < statement.size() && !isAmong(statement[brace], {"{", "="}); brace = skipGroup(statement, brace))
            lastGroup = brace;
        if (!statement.empty() && statement[0] == "typedef")
            context.kind = Declaration::Kind::Type;
        if (brace == statement.size() || statement[brace] == "=" || brace == 0)
            scanDeclarators(statement, context);
        else if (statement[lastGroup] == "(")
            scanFunction(statement, lastGroup, brace, context, depth);
        else
            scanRecord(statement, brace, context, depth);
    }

    /// Within a function, this is a macro that stands for a loop's head.
    void scanFunction(Tokens statement, std::size_t open, std::size_t brace, const Context& context, int depth) {
        const Context local = localTo(statement, statement.size());
        if (open > 0 && !context.isLocal() && isIdentifier(statement[open - 1].text)) {
            const bool isKernel = std::ranges::any_of(statement.first(open), [](const Token& token) {
                return isAmong(token, {"kernel", "__kernel"});
            });
            add(statement[open - 1], {.kind = isKernel ? Declaration::Kind::Kernel : Declaration::Kind::Function,
                                      .text = spelling(statement.first(brace))});
            for (const Tokens parameter : splitAt(inside(statement, open), ","))
                scanDeclarators(parameter, local);
        }
        scanStatements(inside(statement, brace), local, depth + 1);
    }

    /// A struct, a union or an enum with its body, and the names that follow it.
    void scanRecord(Tokens statement, std::size_t brace, const Context& context, int depth) {
        const Tokens head = statement.first(brace), body = inside(statement, brace),
                     tail = statement.subspan(skipGroup(statement, brace));
        Context member{.kind = Declaration::Kind::Member};
        if (!isAmong(head.back(), {"struct", "union", "enum"}) && isIdentifier(head.back().text)) {
            add(head.back(),
                {.kind = Declaration::Kind::Type, .scopeEnd = context.scopeEnd, .text = spelling(statement)});
            member.owners.emplace_back(head.back().text);
        }
        for (const Tokens part : splitAt(tail, ",")) {
            const Token name = parseDeclarator(part).name;
            if (name.text.empty())
                continue;
            Declaration declared = context;
            declared.text = spelling(statement);
            declared.typeName = member.owners.emplace_back(name.text);
            add(name, declared);
        }
        if (std::find(head.begin(), head.end(), "enum") == head.end())
            return scanStatements(body, member, depth + 1);
        for (const Tokens constant : splitAt(body, ","))
            add(constant[0], {.scopeEnd = context.scopeEnd, .text = "enum { " + spelling(constant) + " }"});
    }

    void scanDeclarators(Tokens statement, const Context& context) {
        Tokens type;
        for (Tokens part : splitAt(statement, ",")) {
            const auto isWordOrStar = [](const Token& token) { return isIdentifier(token.text) || token == "*"; };
            const Tokens words(part.begin(), std::ranges::find_if_not(part, isWordOrStar));
            const bool isFirst = type.empty();
            const std::string_view next = words.size() < part.size() ? part[words.size()].text : "=";
            if (words.size() < (isFirst ? 2 : 1) || words.back() == "*" || (isFirst && words[0] == "*") ||
                (next != "=" && next != "[" && next != "(" && next != ":"))
                return;
            if (isFirst)
                type = Tokens(words.begin(), std::find(words.begin(), words.end() - 1, "*"));
            Declaration declared = context;
            if (next == "(")
                declared.kind = Declaration::Kind::Prototype;
            if (const auto typeWords = parseDeclarator(Tokens(statement.begin(), type.end()));
                !typeWords.name.text.empty())
                declared.typeName = typeWords.name.text;
            declared.text = (isFirst ? "" : spelling(type) + " ") +
                            spelling(Tokens(part.begin(), std::find(part.begin(), part.end(), "=")));
            add(words.back(), declared);
        }
    }

    std::string_view m_text;
    std::vector<Declaration> m_found;
};

/// For the name after `p[i].` or `p->`, the offset at which `p` ends. Nothing if the name is no member.
std::optional<std::size_t> endOfOwner(std::string_view text, std::size_t name) {
    std::string_view before = text.substr(0, name);
    before = before.substr(0, before.find_last_not_of(" \t\r\n") + 1);
    if (!before.ends_with('.') && !before.ends_with("->"))
        return std::nullopt;
    before.remove_suffix(before.ends_with('.') ? 1 : 2);
    for (int depth = 0; !before.empty() && (depth > 0 || before.back() == ']'); before.remove_suffix(1))
        depth += int{before.back() == ']'} - int{before.back() == '['};
    return before.size();
}

using DeclarationsOfFiles = std::vector<std::vector<Declaration>>;

std::vector<FoundDeclaration> lookUp(const DeclarationsOfFiles& all, std::string_view text, std::size_t file,
                                     std::size_t offset, int ownersLeft) {
    const std::string_view name = identifierAt(text, offset);
    if (name.empty())
        return {};
    const auto start = static_cast<std::size_t>(name.data() - text.data());
    const std::optional<std::size_t> owner = endOfOwner(text, start);
    std::string ownerType;
    if (owner && ownersLeft > 0)
        if (const auto owners = lookUp(all, text, file, *owner, ownersLeft - 1); !owners.empty())
            ownerType = owners.front().declaration.typeName;

    std::vector<FoundDeclaration> found;
    for (std::size_t other = 0; other < all.size(); ++other) {
        for (const Declaration& declared : all[other]) {
            const bool isItself = other == file && declared.offset == start;
            const bool isInScope =
                !declared.isLocal() || (other == file && declared.offset < start && start < declared.scopeEnd);
            const bool isOfItsKind = (declared.kind == Declaration::Kind::Member) == owner.has_value();
            if (declared.name == name && (isItself || (isInScope && isOfItsKind)))
                found.push_back({other, declared});
        }
    }
    std::ranges::stable_sort(found, {}, [&](const FoundDeclaration& candidate) {
        const Declaration& declared = candidate.declaration;
        return std::tuple(declared.kind == Declaration::Kind::Prototype,
                          candidate.file != file || declared.offset != start,
                          std::ranges::count(declared.owners, ownerType) == 0, declared.scopeEnd,
                          declared.isLocal() ? start - declared.offset : 0, candidate.file != file);
    });
    return found;
}

} // namespace

std::vector<Declaration> declarationsIn(std::string_view text) {
    return DeclarationScanner(text).scan();
}

std::string_view identifierAt(std::string_view text, std::size_t offset) {
    std::size_t begin = std::min(offset, text.size()), end = begin;
    while (begin > 0 && isIdentifierCharacter(text[begin - 1]))
        --begin;
    while (end < text.size() && isIdentifierCharacter(text[end]))
        ++end;
    const std::string_view word = text.substr(begin, end - begin);
    return isIdentifier(word) ? word : std::string_view();
}

std::vector<FoundDeclaration> findDeclarations(const std::vector<std::string_view>& files, std::size_t file,
                                               std::size_t offset) {
    DeclarationsOfFiles all;
    std::ranges::transform(files, std::back_inserter(all), declarationsIn);
    return lookUp(all, files.at(file), file, offset, 8);
}

} // namespace clwb
