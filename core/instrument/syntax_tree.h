#pragma once

#include <functional>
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
    std::string operation;  ///< an operator's symbol, a cast's kind, or a record's keyword
    std::string id;         ///< of a declaration, or of the one that a DeclRefExpr or a MemberExpr refers to
    std::string earlierId;  ///< of a function's previous declaration
    bool isArrow = false;
    bool isStatic = false;
    bool hasInitializer = false;
    std::vector<SyntaxNode> children;

    bool hasText() const { return begin < end; }
    bool isLoop() const { return kind == "ForStmt" || kind == "WhileStmt" || kind == "DoStmt"; }
    /// Of an if, a switch, a loop or a ?: expression. Null for other nodes, and for for (;;).
    const SyntaxNode* condition() const;
    bool isAttribute() const { return kind.ends_with("Attr"); }
    /// Itself, without the parentheses around it.
    const SyntaxNode& withoutParentheses() const;
    /// Itself, without parentheses and implicit conversions.
    const SyntaxNode& bare() const;
};

/// Calls `visit` for a node and for all below it, parents first.
void forEachNode(const SyntaxNode& node, const std::function<void(const SyntaxNode&)>& visit);
/// Whether `holds` is true of a node or of any below it.
bool anyNode(const SyntaxNode& node, const std::function<bool(const SyntaxNode&)>& holds);

/// Reads the output of `clang -Xclang -ast-dump=json` for `text`, which must be the main file and have no line markers.
/// Throws std::runtime_error for other output.
SyntaxNode readSyntaxTree(std::string_view json, std::string_view text);

} // namespace clwb
