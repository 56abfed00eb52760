#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clwb {

/// A node of Clang's syntax tree, with the few facts that rewriting needs.
struct SyntaxNode {
    std::string kind; ///< Clang's name for it, such as "IfStmt". Empty for a part that was left out, as in for (;;)
    std::size_t begin = 0; ///< its bytes in the program's text; begin equals end if it has none there
    std::size_t end = 0;
    std::size_t nameAt = 0; ///< where a declaration's name stands
    std::string type;       ///< with the outermost typedefs resolved
    std::string name;       ///< of a declaration, a member, or what a DeclRefExpr refers to
    std::string operation;  ///< an operator's symbol, or a cast's kind
    std::string id;         ///< of a declaration, or of the one that a DeclRefExpr or a MemberExpr refers to
    std::string earlierId;  ///< of a function's previous declaration
    bool isArrow = false;
    bool isStatic = false;
    bool hasInitializer = false;
    std::vector<SyntaxNode> children;

    bool hasText() const { return begin < end; }
    bool isAttribute() const { return kind.ends_with("Attr"); }
    /// Itself, without the parentheses around it.
    const SyntaxNode& withoutParentheses() const;
    /// Itself, without parentheses and implicit conversions.
    const SyntaxNode& bare() const;
};

/// Reads the output of `clang -Xclang -ast-dump=json` for `text`, which must be the main file and have no line markers.
/// Throws std::runtime_error for other output.
SyntaxNode readSyntaxTree(std::string_view json, std::string_view text);

} // namespace clwb
