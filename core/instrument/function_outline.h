#pragma once

#include "core/instrument/function_scope.h"

namespace clwb::instrumenting {

/// Adds one function, with its loops and variables, to the kernel's outline, and knows where each of its nodes stands.
class FunctionOutline {
public:
    explicit FunctionOutline(FunctionScope& scope);

    /// Of the function among the outline's.
    std::size_t index() const { return m_index; }
    /// Whether an expression stands as a statement, so that its value is not used.
    bool isStatement(const SyntaxNode& expression) const { return m_expressionStatements.contains(&expression); }
    bool isOptionalOperand(const SyntaxNode& expression) const { return m_optionalOperands.contains(&expression); }
    /// The DeclStmt in a for loop's head that this is the first initial value of, or null.
    const SyntaxNode* loopHeadBegunBy(const SyntaxNode& value) const;
    bool isLoopHead(const SyntaxNode& declarations) const { return m_loopHeads.contains(&declarations); }
    /// The innermost loop that repeats the node, as an index into the outline's. For a loop, that is the loop itself.
    std::optional<std::size_t> loopOf(const SyntaxNode& node) const;
    /// The function's loops, each before those within it.
    const std::map<std::size_t, const SyntaxNode*>& loops() const { return m_loops; }
    /// Whether a variable of the kernel itself gets one value, outside all loops, and keeps it.
    bool isSetOnce(const SyntaxNode& declaration) const;

private:
    void visit(const SyntaxNode& node, std::optional<std::size_t> loop, std::size_t scopeEnd);
    void noteExpressionStatements(const SyntaxNode& node);
    void addVariable(const SyntaxNode& declaration, std::size_t scopeEnd);
    int lineAt(std::size_t position) const;

    FunctionScope& m_scope;
    ProgramOutline& m_outline;
    std::size_t m_index;
    std::map<std::size_t, const SyntaxNode*> m_loops;
    std::map<const SyntaxNode*, std::size_t> m_loopOf;
    std::set<const SyntaxNode*> m_expressionStatements;
    std::set<const SyntaxNode*> m_optionalOperands;
    std::set<const SyntaxNode*> m_loopHeads;
    std::set<const SyntaxNode*> m_changingVariables;
    bool m_hasLabels = false;
};

} // namespace clwb::instrumenting
