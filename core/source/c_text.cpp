#include "core/source/c_text.h"

#include "core/base/text.h"
#include "core/source/c_piece.h"

#include <algorithm>
#include <cctype>

namespace clwb {
namespace {

bool opens(const Token& token) {
    return token == "(" || token == "[" || token == "{";
}
bool closes(const Token& token) {
    return token == ")" || token == "]" || token == "}";
}

/// A line ends with LF, CRLF or a lone CR.
int lineEndsIn(std::string_view text) {
    int count = 0;
    for (std::size_t i = 0; i < text.size(); ++i)
        count += text[i] == '\n' || (text[i] == '\r' && text.substr(i, 2) != "\r\n") ? 1 : 0;
    return count;
}

Tokens bodyOfStruct(Tokens code, std::string_view name, int aliasesLeft) {
    const bool isTag = name.starts_with("struct ");
    for (std::size_t i = 0; i + 2 < code.size(); ++i) {
        if (isTag && code[i] == "struct" && code[i + 1] == name.substr(7) && code[i + 2] == "{")
            return inside(code, i + 2);
        if (isTag || code[i] != "typedef")
            continue;
        // An unfinished typedef ends at the next typedef. Otherwise each one would scan the rest of the text.
        Tokens rest = code.subspan(i + 1);
        rest = Tokens(rest.begin(), std::find(rest.begin(), rest.end(), "typedef"));
        std::size_t end = 0;
        while (end < rest.size() && rest[end] != ";")
            end += opens(rest[end]) ? inside(rest, end).size() + 2 : 1;
        const Tokens statement = rest.first(std::min(end, rest.size()));
        if (statement.size() < 2 || statement.back() != name)
            continue;
        if (const auto brace = std::find(statement.begin(), statement.end(), "{"); brace != statement.end())
            return statement[0] == "struct" ? inside(statement, static_cast<std::size_t>(brace - statement.begin()))
                                            : Tokens();
        return aliasesLeft > 0 ? bodyOfStruct(code, textOf(statement.first(statement.size() - 1)), aliasesLeft - 1)
                               : Tokens();
    }
    return {};
}

} // namespace

CText::CText(std::string_view text) {
    int line = 1;
    std::vector<Token> directive;
    const auto endDirective = [&] {
        if (directive.size() > 2 && directive[1] == "define")
            macros.emplace(directive[2].text, std::vector(directive.begin() + 3, directive.end()));
        if (directive.size() > 1)
            directives.emplace_back(directive.begin() + 1, directive.end());
        directive.clear();
    };
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, lengthOfPiece(text));
        text.remove_prefix(piece.size());
        if (piece[0] == '\n' || piece[0] == '\r')
            endDirective();
        else if (std::isspace(static_cast<unsigned char>(piece[0])) == 0 && piece[0] != '\\' &&
                 !piece.starts_with("//") && !piece.starts_with("/*"))
            (piece == "#" || !directive.empty() ? directive : code).push_back({piece, line});
        line += lineEndsIn(piece);
    }
    endDirective();
}

Tokens inside(Tokens tokens, std::size_t open) {
    std::size_t end = open + 1;
    for (int depth = 1; end < tokens.size() && (depth += int{opens(tokens[end])} - int{closes(tokens[end])}) > 0;)
        ++end;
    return tokens.subspan(open + 1, end - open - 1);
}

std::vector<Tokens> splitAt(Tokens tokens, std::string_view separator) {
    std::vector<Tokens> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t i = 0; i <= tokens.size(); ++i) {
        if (i < tokens.size() && (depth > 0 || tokens[i] != separator)) {
            depth += int{opens(tokens[i])} - int{closes(tokens[i])};
            continue;
        }
        if (i > start)
            parts.push_back(tokens.subspan(start, i - start));
        start = i + 1;
    }
    return parts;
}

std::vector<Token> withoutAttributes(Tokens tokens) {
    std::vector<Token> kept;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].text.starts_with("__attribute") && i + 1 < tokens.size())
            i += inside(tokens, i + 1).size() + 2;
        else
            kept.push_back(tokens[i]);
    }
    return kept;
}

std::string textOf(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens)
        text.append(text.empty() ? "" : " ").append(token.text);
    return text;
}

std::vector<FunctionText> functionsIn(Tokens code) {
    std::vector<FunctionText> functions;
    for (std::size_t i = 0; i + 1 < code.size(); ++i) {
        if (!isIdentifier(code[i].text) || code[i + 1] != "(")
            continue;
        const Tokens parameters = inside(code, i + 1);
        const std::size_t brace = i + parameters.size() + 3;
        const bool defines = brace < code.size() && code[brace] == "{";
        if (defines)
            functions.push_back({code[i], parameters, inside(code, brace)});
        i = defines ? brace + functions.back().body.size() : brace - 1;
    }
    return functions;
}

Declarator parseDeclarator(Tokens tokens) {
    Declarator declarator;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        if (word == "[") {
            ++declarator.arrayDimensions;
            i += inside(tokens, i).size() + 1;
        } else if (word == "*") {
            declarator.isPointer = true;
        } else if (word == "const") {
            declarator.isConst = declarator.isConst || !declarator.isPointer;
        } else if (isIdentifier(word) && word != "restrict" && !word.starts_with("__restrict") && word != "volatile") {
            if (!declarator.name.text.empty())
                declarator.typeWords.push_back(declarator.name.text);
            declarator.name = tokens[i];
        }
    }
    return declarator;
}

std::vector<Declarator> membersOf(Tokens code, std::string_view typeName) {
    const std::vector<Token> plain = withoutAttributes(code);
    std::vector<Declarator> members;
    for (const Tokens statement : splitAt(bodyOfStruct(plain, typeName, 8), ";")) {
        if (std::find(statement.begin(), statement.end(), "{") != statement.end())
            continue; // a struct or union declared in place stays unnamed bytes
        const std::size_t first = members.size();
        for (const Tokens part : splitAt(statement, ",")) {
            members.push_back(parseDeclarator(part));
            members.back().typeWords = members[first].typeWords;
        }
    }
    return members;
}

} // namespace clwb
