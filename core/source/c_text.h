#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clwb {

// Enough of C to find declarations in a user's text. Nothing here is trusted for layout or meaning: only a
// compiler decides those.

struct Token {
    std::string_view text;
    int line = 1;

    bool operator==(std::string_view other) const { return text == other; }
};
using Tokens = std::span<const Token>;

/// A source as tokens, without its comments. It points into the text, which must outlive it.
struct CText {
    explicit CText(std::string_view text);

    std::vector<Token> code;                                    ///< outside preprocessor lines
    std::multimap<std::string_view, std::vector<Token>> macros; ///< the bodies, with their parameters
    std::vector<std::vector<Token>> directives; ///< the preprocessor lines in order, without their first #
};

/// The tokens after the bracket at `open`, up to the matching bracket or, if there is none, to the end.
Tokens inside(Tokens tokens, std::size_t open);
/// Splits where the separator stands outside all brackets. Empty parts are dropped.
std::vector<Tokens> splitAt(Tokens tokens, std::string_view separator);
std::vector<Token> withoutAttributes(Tokens tokens);

std::string textOf(Tokens tokens);

struct FunctionText {
    Token name;
    Tokens parameters;
    Tokens body;
};

/// Every function definition. With #if, one name may have several.
std::vector<FunctionText> functionsIn(Tokens code);

/// One declarator, as in `const float *restrict a` or `m[4][4]`.
struct Declarator {
    Token name;
    std::vector<std::string_view> typeWords; ///< without const, restrict and volatile
    bool isConst = false;
    bool isPointer = false;
    std::size_t arrayDimensions = 0;
};

Declarator parseDeclarator(Tokens tokens);

/// The members of the struct that a typedef name or "struct tag" stands for. Empty if it is not found.
std::vector<Declarator> membersOf(Tokens code, std::string_view typeName);

} // namespace clwb
