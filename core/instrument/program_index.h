#pragma once

#include "core/instrument/preprocessed_program.h"
#include "core/instrument/types.h"

namespace clwb::instrumenting {

/// A parsed program as seen from one kernel: its text, its types, and the functions that the kernel reaches.
class ProgramIndex {
public:
    /// Both must outlive this. Throws a Failure if the kernel is not defined, or its calls are recursive.
    ProgramIndex(const PreprocessedProgram& program, const SyntaxNode& tree, const std::string& kernel);

    const TypeTable types;

    const std::string& text() const { return m_program.text; }
    std::string textOf(const SyntaxNode& node) const { return text().substr(node.begin, node.end - node.begin); }
    SourceLine lineOf(const SyntaxNode& node) const;

    const SyntaxNode& kernel() const { return *m_functions.back(); }
    /// The definitions that the kernel reaches, each before its callers.
    const std::vector<const SyntaxNode*>& functions() const { return m_functions; }
    /// The definition behind any declaration of a function. Null for a built-in one.
    const SyntaxNode* definitionOf(const std::string& id) const;
    /// The definition of what a CallExpr calls. Null for a built-in function.
    const SyntaxNode* calleeOf(const SyntaxNode& call) const { return definitionOf(call.children.front().bare().id); }
    /// The name of what a CallExpr calls, if that is a built-in function. Empty for any other node.
    std::string builtInOf(const SyntaxNode& node) const;
    /// The declaration of the variable or parameter that a node names, or null.
    const SyntaxNode* variableOf(const SyntaxNode& node) const;

    /// Whether the compiler can compute this. Such an expression may be needed as a constant, and gets no check.
    bool isConstant(const SyntaxNode& expression) const;

private:
    void addReachable(const SyntaxNode& function, std::set<const SyntaxNode*>& callers);

    const PreprocessedProgram& m_program;
    std::vector<std::size_t> m_lineStarts;
    std::map<std::string, const SyntaxNode*> m_definitions;
    std::map<std::string, const SyntaxNode*> m_variables;
    std::vector<const SyntaxNode*> m_functions;
};

/// Null for a function that is only declared.
const SyntaxNode* bodyOf(const SyntaxNode& function);
std::vector<const SyntaxNode*> parametersOf(const SyntaxNode& function);
/// Null for a variable without an initial value.
const SyntaxNode* initializerOf(const SyntaxNode& variable);
/// What an assignment, a compound assignment, ++ or -- changes. Null for any other node.
const SyntaxNode* assignedBy(const SyntaxNode& node);

} // namespace clwb::instrumenting
