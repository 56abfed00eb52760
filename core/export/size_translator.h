#pragma once

#include "core/export/identifiers.h"
#include "core/expr/evaluator.h"

#include <set>
#include <string>

namespace clwb::exporting {

/// An expression in the exported language.
struct Term {
    /// The precedence of the outermost operator, from lowest to highest.
    enum class Binding { Loose, Sum, Product, Prefix, Tight };

    std::string text;
    ScalarKind type = ScalarKind::Long; ///< by C's rules
    Binding binding = Binding::Tight;
    bool nonNegative = false; ///< known to be at least 0, where Python's // agrees with C's /
    bool isArray = false;     ///< in Python: a NumPy array, and not a plain number
    bool isStored = true;     ///< in Python: the array's dtype is `type`

    /// The text, in brackets if its precedence is lower than `least`.
    std::string within(Binding least) const { return binding < least ? "(" + text + ")" : text; }
};

/// Joins two terms with an operator. Adds brackets where C and Python differ on precedence, or a reader could doubt it.
Term infix(const Term& left, const std::string& symbol, const Term& right, ScalarKind type);
bool isComparison(const std::string& symbol);

/// Translates the expressions of params, sizes and arguments, which a run computes in 64-bit integers or doubles.
class SizeTranslator {
public:
    SizeTranslator(Dialect dialect, Identifiers& names, Scope scope);

    Term translate(const Expression& expression) const;
    Term of(const Expr& text) const { return translate(Expression::parse(text)); }
    /// The expression as an integer, even if it is written as a real number such as 1e6.
    Term whole(const Expr& text) const;
    /// The expression, converted to a scalar type.
    std::string as(ScalarKind kind, const Expr& text) const;

    const Scope& scope() const { return m_scope; }
    void enterLoop(const std::string& counter);
    void leaveLoop(const std::string& counter);
    bool isCounter(const std::string& name) const { return m_counters.contains(name); }

private:
    Term number(const Number& value) const;
    Term name(const Expression& expression) const;
    Term binary(const Expression& expression) const;
    Term function(const Expression& expression) const;
    Term cast(const Expression& expression) const;
    Term converted(const Term& term, ScalarKind kind) const;

    Dialect m_dialect;
    Identifiers& m_names;
    Scope m_scope;
    std::set<std::string> m_counters;
};

} // namespace clwb::exporting
