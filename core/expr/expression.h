#pragma once

#include "core/base/element_type.h"

#include <functional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace clwb {

/// A number or an expression, as text. Empty means "left out".
using Expr = std::string;

/// What is wrong with an expression, without saying which one it is.
class ExpressionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A C expression without side effects. Both the evaluator and the generated C start from this tree, so nothing that
/// the grammar lacks can reach a compiler.
struct Expression {
    enum class Kind { Literal, Name, Unary, Binary, Conditional, Call, Index, Cast, SizeOf, Align };

    Kind kind = Kind::Literal;
    std::string text; ///< the literal as written, the name, the operator, the function or the array
    Number value;     ///< of a literal
    ElementType type; ///< of a cast, sizeof or align
    std::vector<Expression> operands;

    /// Throws ExpressionError.
    static Expression parse(std::string_view text);
    /// Also takes the paths into a kernel's variables. `m[i][2].x` is an Index with the text "m[][].x" and two
    /// operands, and `p->x` is one with none.
    static Expression parseWithPaths(std::string_view text);

    /// A literal, perhaps with a sign.
    bool isNumber() const;
    /// The names that it uses as plain values, or as arrays.
    std::set<std::string> names(Kind use) const;
};

/// `text` with each whole name, other than a member's, replaced by what `replacement` gives for it; spacing is kept.
std::string replaceNames(std::string_view text, const std::function<std::string(const std::string&)>& replacement);

/// "a, f(b, c)" gives "a" and "f(b, c)".
std::vector<std::string> splitAtCommas(std::string_view text);

} // namespace clwb
