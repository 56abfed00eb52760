#pragma once

#include "core/instrument/function_outline.h"
#include "core/instrument/variables.h"

namespace clwb::instrumenting {

/// The code that records one function's steps and values, with the macros of recorder.cl. Most calls take the text of a
/// node that has its checks already, and give it back with the recording around it.
///
/// Where a value is needed both for the record and for the expression around it, a statement expression `({ ... })`
/// holds it. That leaves the user's arithmetic as it was written, so the compiler fuses the same multiplications and
/// additions.
class Probes {
public:
    Probes(FunctionScope& scope, const Variables& variables);

    /// The statements with which the function begins.
    std::string entry();
    /// The expression to evaluate before a statement or an optional operand. Empty for any other node.
    std::string before(const SyntaxNode& node);
    /// The statements that follow a DeclStmt in a block.
    std::string afterDeclarations(const SyntaxNode& declarations);
    std::string initializer(const SyntaxNode& value, const std::string& text);
    /// `text` is that of the statement's condition, or "1" for a for loop without one.
    std::string condition(const SyntaxNode& statement, const std::string& text);
    /// A whole return statement.
    std::string returning(const SyntaxNode& value, const std::string& text);

    /// The hidden argument of a call of the user's function.
    std::string contextOfCallee(const SyntaxNode& call) const;
    std::string call(const SyntaxNode& call, const std::string& text);

    /// Whether this use of a variable's part needs an Access of its own, although it needs no check.
    bool needsEvent(const SyntaxNode& lvalue, const Site& use) const;
    /// `address` is the checked address of the Access `site`. What it writes is pending until afterWrites().
    std::string access(std::size_t site, const std::string& address, const std::string& bytes);
    /// A read of the lvalue that `checked` gives, which records the very value that is used.
    std::string load(const SyntaxNode& lvalue, const std::function<std::string()>& checked);
    std::string pixel(const SyntaxNode& call, std::size_t site, const SyntaxNode& at, const std::string& coordinates);

    std::size_t pendingWrites() const { return m_pendingWrites.size(); }
    /// Records the writes that have become pending since there were `earlierWrites`, once the node has been evaluated.
    std::string afterWrites(const SyntaxNode& node, const std::string& text, std::size_t earlierWrites);
    /// The same for an assignment, which may set a private variable without any Access.
    std::string assignment(const SyntaxNode& node, const std::string& text, std::size_t earlierWrites);

private:
    /// `node` gives the line, and `within` the loop.
    std::string step(const SyntaxNode& node, const SyntaxNode& within, Site site);
    std::string declarationStep(const SyntaxNode& declarations);
    std::string contextIn(std::optional<std::size_t> loop) const;
    std::string nextPass(std::size_t loop) const;
    /// Records the value of a private variable, if the expression `isWanted` is true.
    std::string valueOf(const SyntaxNode& declaration, const SyntaxNode& at, Site site, const std::string& isWanted);
    /// Records the initial values of a DeclStmt's variables. Each expression is followed by `separator`.
    std::string initialValuesOf(const SyntaxNode& declarations, const std::string& isWanted, const char* separator);
    bool isRecorded(const SyntaxNode& declaration) const;
    /// Evaluates `text` into a variable, then what `after` gives for that variable's name, and has the variable's
    /// value.
    std::string holding(const SyntaxNode& node, const std::string& text,
                        const std::function<std::string(const std::string&)>& after);

    FunctionScope& m_scope;
    const Variables& m_variables;
    FunctionOutline m_outline;
    std::map<std::size_t, std::string> m_passCounters; ///< by loop
    std::vector<std::string> m_pendingWrites;
    bool m_isLoading = false;
    std::optional<std::size_t> m_loadedSite;
};

} // namespace clwb::instrumenting
