#include "core/instrument/program_index.h"

#include "core/base/format.h"
#include "core/report/diagnostic.h"

#include <algorithm>

namespace clwb::instrumenting {

ProgramIndex::ProgramIndex(const PreprocessedProgram& program, const SyntaxNode& tree, const std::string& kernel)
    : types(tree), m_program(program), m_lineStarts{0} {
    for (std::size_t at = 0; (at = text().find('\n', at)) != std::string::npos;)
        m_lineStarts.push_back(++at);
    std::map<std::string, std::string> firstDeclarations;
    std::map<std::string, const SyntaxNode*> definitionsByFirst;
    const SyntaxNode* launched = nullptr;
    forEachNode(tree, [&](const SyntaxNode& node) {
        if (node.kind == "VarDecl" || node.kind == "ParmVarDecl")
            m_variables[node.id] = &node;
        if (node.kind != "FunctionDecl")
            return;
        const auto earlier = firstDeclarations.find(node.earlierId);
        const std::string first = firstDeclarations[node.id] =
            earlier == firstDeclarations.end() ? node.id : earlier->second;
        if (bodyOf(node) && node.hasText()) {
            definitionsByFirst[first] = &node;
            launched = node.name == kernel ? &node : launched;
        }
    });
    for (const auto& [id, first] : firstDeclarations)
        if (definitionsByFirst.contains(first))
            m_definitions[id] = definitionsByFirst[first];
    if (!launched)
        refuse(Code::NoSanitizer, {},
               formatted("Clang finds no kernel {} in the source, although the driver does", kernel));
    std::set<const SyntaxNode*> callers;
    addReachable(*launched, callers);
}

void ProgramIndex::addReachable(const SyntaxNode& function, std::set<const SyntaxNode*>& callers) {
    if (!callers.insert(&function).second)
        throw Failure(Status::Invalid,
                      {.code = Code::NoSanitizer,
                       .message = formatted("{} calls itself, which OpenCL C does not allow, so it cannot be checked",
                                            function.name),
                       .file = lineOf(function).file,
                       .line = lineOf(function).line});
    forEachNode(*bodyOf(function), [&](const SyntaxNode& node) {
        const SyntaxNode* callee = node.kind == "CallExpr" ? calleeOf(node) : nullptr;
        if (callee && std::ranges::count(m_functions, callee) == 0)
            addReachable(*callee, callers);
    });
    callers.erase(&function);
    m_functions.push_back(&function);
}

SourceLine ProgramIndex::lineOf(const SyntaxNode& node) const {
    const auto line =
        static_cast<std::size_t>(std::ranges::upper_bound(m_lineStarts, node.begin) - m_lineStarts.begin()) - 1;
    return line < m_program.lines.size() ? m_program.lines[line] : SourceLine{};
}

const SyntaxNode* ProgramIndex::definitionOf(const std::string& id) const {
    const auto found = m_definitions.find(id);
    return found == m_definitions.end() ? nullptr : found->second;
}

std::string ProgramIndex::builtInOf(const SyntaxNode& node) const {
    return node.kind == "CallExpr" && !calleeOf(node) ? node.children.front().bare().name : std::string();
}

const SyntaxNode* ProgramIndex::variableOf(const SyntaxNode& node) const {
    const SyntaxNode& name = node.withoutParentheses();
    const auto found = name.kind == "DeclRefExpr" ? m_variables.find(name.id) : m_variables.end();
    return found == m_variables.end() ? nullptr : found->second;
}

bool ProgramIndex::isConstant(const SyntaxNode& expression) const {
    if (expression.kind == "UnaryExprOrTypeTraitExpr")
        return true;
    if (const SyntaxNode* variable = variableOf(expression)) {
        const Type& type = types.of(*variable);
        const SyntaxNode* value = initializerOf(*variable);
        const bool isOwnInitializer = expression.begin >= variable->begin && expression.end <= variable->end;
        return (type.isConst || type.space == AddressSpace::Constant) && type.value() && value && !isOwnInitializer &&
               isConstant(*value);
    }
    return expression.kind != "CallExpr" &&
           std::ranges::all_of(expression.children, [this](const SyntaxNode& child) { return isConstant(child); });
}

const SyntaxNode* bodyOf(const SyntaxNode& function) {
    const auto body = std::ranges::find(function.children, "CompoundStmt", &SyntaxNode::kind);
    return body == function.children.end() ? nullptr : &*body;
}

std::vector<const SyntaxNode*> parametersOf(const SyntaxNode& function) {
    std::vector<const SyntaxNode*> parameters;
    for (const SyntaxNode& child : function.children)
        if (child.kind == "ParmVarDecl")
            parameters.push_back(&child);
    return parameters;
}

const SyntaxNode* initializerOf(const SyntaxNode& variable) {
    return variable.hasInitializer && !variable.children.empty() ? &variable.children.front() : nullptr;
}

const SyntaxNode* assignedBy(const SyntaxNode& node) {
    const bool assigns = node.kind == "CompoundAssignOperator" ||
                         (node.kind == "BinaryOperator" && node.operation == "=") ||
                         (node.kind == "UnaryOperator" && (node.operation == "++" || node.operation == "--"));
    return assigns ? &node.children.front() : nullptr;
}

} // namespace clwb::instrumenting
