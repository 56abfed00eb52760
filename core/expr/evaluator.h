#pragma once

#include "core/base/named.h"
#include "core/expr/expression.h"
#include "core/report/diagnostic.h"

#include <map>

namespace clwb {

/// The names that sizes and scalar arguments may use.
struct Scope {
    std::map<std::string, Number> values;
    std::uint64_t alignmentBytes = 1; ///< the context's strictest sub-buffer alignment
    Named<std::string> macros;        ///< the defines, as the kernel's compiler gets them

    /// Evaluates the params and defines, which may use each other in any order. Throws a Failure.
    static Scope of(const Named<Expr>& params, const Named<Expr>& defines, std::uint64_t alignmentBytes);

    /// C's meaning in 64-bit integers or doubles. Throws ExpressionError where C would overflow or be undefined.
    Number evaluate(const Expression& expression) const;

    // These throw a Failure at `pointer`, whose message starts with `what`, such as "the count of a".
    Number number(const Expr& text, const std::string& pointer, const std::string& what) const;
    std::uint64_t size(const Expr& text, const std::string& pointer, const std::string& what, std::uint64_t least,
                       Code code = Code::InvalidExperiment) const;

    /// Whether C would give the expression a floating type, which is known without evaluating it.
    bool isReal(const Expression& expression) const;
};

/// The value of a param or a define as C text. A literal keeps its spelling, so that 0.5f stays a float; a computed
/// double does not turn into an integer.
std::string macroText(const Scope& scope, const std::string& name, const Expr& text);

/// A constant of math.h or limits.h, such as M_PI or INT_MAX.
std::optional<Number> builtInConstant(std::string_view name);

/// The step between the elements at which a sub-buffer may start.
std::uint64_t alignmentInElements(std::uint64_t alignmentBytes, const ElementType& type);

/// Throws a Failure unless `name` can name a param or a buffer in expressions.
void checkName(const std::string& name, const std::string& pointer);

[[noreturn]] void refuseExpression(const std::string& pointer, const std::string& what, const Expr& text,
                                   const ExpressionError& error);

} // namespace clwb
