#include "core/instrument/function_outline.h"

#include "core/instrument/float_operations.h"
#include "core/instrument/swizzles.h"

#include <algorithm>

namespace clwb::instrumenting {

FunctionOutline::FunctionOutline(FunctionScope& scope)
    : m_scope(scope), m_outline(scope.additions.kernel.outline), m_index(m_outline.functions.size()) {
    const SyntaxNode& function = scope.function;
    m_outline.functions.push_back({function.name, scope.program.lineOf({.begin = function.nameAt}).file,
                                   lineAt(function.nameAt), lineAt(function.end - 1)});
    for (const SyntaxNode* parameter : parametersOf(function))
        if (!parameter->name.empty())
            addVariable(*parameter, function.end);
    visit(*bodyOf(function), std::nullopt, function.end);
}

int FunctionOutline::lineAt(std::size_t position) const {
    return m_scope.program.lineOf({.begin = position}).line;
}

void FunctionOutline::addVariable(const SyntaxNode& declaration, std::size_t scopeEnd) {
    const Type& type = m_scope.types.of(declaration);
    if (!type.opaque.empty() || (type.space != AddressSpace::Private && type.space != AddressSpace::Local))
        return;
    m_outline.variables.push_back({static_cast<std::uint32_t>(m_scope.additions.objectOf(declaration)), m_index,
                                   declaration.nameAt, scopeEnd, lineAt(declaration.nameAt),
                                   declaration.kind == "ParmVarDecl"});
}

void FunctionOutline::noteExpressionStatements(const SyntaxNode& node) {
    const bool endsInStatement = node.kind == "CaseStmt" || node.kind == "DefaultStmt" || node.kind == "LabelStmt";
    const bool holdsStatements =
        node.kind == "CompoundStmt" || node.kind == "IfStmt" || node.kind == "SwitchStmt" || node.isLoop();
    for (const SyntaxNode& child : node.children)
        if ((holdsStatements || (endsInStatement && &child == &node.children.back())) && &child != node.condition() &&
            child.hasText() && !child.kind.ends_with("Stmt"))
            m_expressionStatements.insert(&child);
}

void FunctionOutline::visit(const SyntaxNode& node, std::optional<std::size_t> loop, std::size_t scopeEnd) {
    const std::optional<std::size_t> outer = loop;
    if (node.isLoop()) {
        loop = m_outline.loops.size();
        m_outline.loops.push_back({m_index, outer, lineAt(node.begin), lineAt(node.end - 1)});
        m_loops[*loop] = &node;
    }
    if (loop)
        m_loopOf[&node] = *loop;
    if (node.kind == "CompoundStmt" || node.kind == "ForStmt")
        scopeEnd = node.end;
    if (node.kind == "ForStmt" && node.children.front().kind == "DeclStmt")
        m_loopHeads.insert(&node.children.front());
    if (node.kind == "VarDecl")
        addVariable(node, scopeEnd);
    m_hasLabels = m_hasLabels || node.kind == "LabelStmt";
    if (assignedBy(node) || (node.kind == "UnaryOperator" && node.operation == "&"))
        m_changingVariables.insert(m_scope.program.variableOf(*lanesOf(m_scope.program, node.children.front()).whole));
    noteExpressionStatements(node);
    for (const SyntaxNode* operand : optionalOperandsOf(m_scope.program, node))
        m_optionalOperands.insert(operand);

    for (const SyntaxNode& child : node.children)
        visit(child, node.kind == "ForStmt" && &child == &node.children.front() ? outer : loop, scopeEnd);
    // The last statement of ({ ... }) gives that expression its value.
    if (node.kind == "StmtExpr" && !node.children.front().children.empty())
        m_expressionStatements.erase(&node.children.front().children.back());
}

const SyntaxNode* FunctionOutline::loopHeadBegunBy(const SyntaxNode& value) const {
    for (const SyntaxNode* head : m_loopHeads) {
        const auto first = std::ranges::find_if(head->children, [](const SyntaxNode& variable) {
            return initializerOf(variable) && initializerOf(variable)->kind != "InitListExpr";
        });
        if (first != head->children.end() && initializerOf(*first) == &value)
            return head;
    }
    return nullptr;
}

std::optional<std::size_t> FunctionOutline::loopOf(const SyntaxNode& node) const {
    const auto found = m_loopOf.find(&node);
    return found == m_loopOf.end() ? std::nullopt : std::optional(found->second);
}

bool FunctionOutline::isSetOnce(const SyntaxNode& declaration) const {
    const Type& type = m_scope.types.of(declaration);
    return &m_scope.function == &m_scope.program.kernel() && !m_hasLabels && !loopOf(declaration) &&
           !m_changingVariables.contains(&declaration) && (type.value() || type.isPointer() || type.isConst);
}

} // namespace clwb::instrumenting
