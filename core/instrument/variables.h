#pragma once

#include "core/instrument/function_scope.h"

namespace clwb::instrumenting {

/// The hidden state of a function's variables: the bounds that go with each pointer, and what is set of each variable
/// that was declared without a value.
class Variables {
public:
    explicit Variables(FunctionScope& scope);

    /// The hidden variable with the bounds of the pointer or sampler that a node names. Empty if there is none, as for
    /// a pointer whose own address is taken.
    std::string boundsOf(const SyntaxNode& name) const;
    std::string boundsOfDeclaration(const SyntaxNode& declaration) const;
    /// An expression that points to the bounds of a variable itself.
    std::string objectBounds(const SyntaxNode& declaration);

    /// The hidden variable with a bit for each lane that is set, of a scalar or vector. Empty if it is not tracked so.
    std::string setLanesOf(const SyntaxNode& declaration) const;
    /// Whether an array, a struct or a variable whose address is taken has a mark for each byte that is set.
    bool hasMarks(const SyntaxNode& declaration) const { return m_marks.contains(&declaration); }

    /// A DeclStmt's rewritten text, with the statements around it that start to track its variables.
    std::string tracked(const SyntaxNode& statement, std::string text);
    /// The same for the declaration in the head of a for loop, where no statement can be added.
    std::string trackedInLoopHead(const SyntaxNode& statement, std::string text) const;

private:
    void trackIfUnset(const SyntaxNode& declaration, bool isPlaceUsable);

    FunctionScope& m_scope;
    std::set<const SyntaxNode*> m_addressTaken;
    std::map<const SyntaxNode*, std::string> m_bounds;
    std::map<const SyntaxNode*, std::string> m_setLanes;
    std::map<const SyntaxNode*, std::string> m_marks;
};

} // namespace clwb::instrumenting
