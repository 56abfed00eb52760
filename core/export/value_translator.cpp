#include "core/export/value_translator.h"

#include "core/base/format.h"
#include "core/base/text.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace clwb::exporting {
namespace {

using Kind = Expression::Kind;
using Binding = Term::Binding;
using enum ScalarKind;

ScalarKind promoted(ScalarKind kind) {
    return kind < Int ? Int : kind == Half ? Float : kind;
}

/// C's usual arithmetic conversions, which follow the order of the kinds.
ScalarKind commonOf(const Term& a, const Term& b) {
    return std::max(promoted(a.type), promoted(b.type));
}

bool isAmong(const std::string& word, std::string_view words) {
    return std::ranges::count(splitWords(words), word) > 0;
}

ScalarKind typeOfLiteral(const Expression& literal) {
    const std::string text = lowered(literal.text);
    if (!literal.value.isInteger())
        return text.ends_with('f') ? Float : Double;
    const bool isUnsigned = text.find('u') != text.npos, isLong = text.find('l') != text.npos;
    const Int128 value = literal.value.integer();
    if (!isLong && !isUnsigned && value <= INT_MAX)
        return Int;
    if (!isLong && (isUnsigned || text.starts_with('0')) && value <= UINT_MAX)
        return UInt;
    return isUnsigned || value > INT64_MAX ? ULong : Long;
}

bool isNonZeroConstant(const Expression& expression, const Scope& scope) {
    try {
        return scope.evaluate(expression).real() != 0;
    } catch (const ExpressionError&) {
        return false;
    }
}

/// Whether the expression can fail for some index. NumPy must then skip it for the indices where C would.
bool mayFail(const Expression& expression, const Scope& scope) {
    const bool divides = expression.kind == Kind::Binary && isAmong(expression.text, "/ %");
    if (expression.kind == Kind::Index || isAmong(expression.text, "ceil_div round_up") ||
        (divides && !isNonZeroConstant(expression.operands[1], scope)))
        return true;
    return std::ranges::any_of(expression.operands, [&](const Expression& e) { return mayFail(e, scope); });
}

/// The name without the f of a float form, such as sinf.
std::string doubleFormOf(const std::string& name) {
    return name.ends_with('f') && name != "erf" && name != "isinf" ? name.substr(0, name.size() - 1) : name;
}

std::string numpyFunction(const std::string& name) {
    static const std::map<std::string, std::string> renamed{{"acos", "np.arccos"},
                                                            {"acosh", "np.arccosh"},
                                                            {"asin", "np.arcsin"},
                                                            {"asinh", "np.arcsinh"},
                                                            {"atan", "np.arctan"},
                                                            {"atanh", "np.arctanh"},
                                                            {"atan2", "np.arctan2"},
                                                            {"pow", "np.power"},
                                                            {"nearbyint", "np.rint"},
                                                            {"lrint", "np.rint"},
                                                            {"llrint", "np.rint"},
                                                            {"round", "c_round"},
                                                            {"lround", "c_round"},
                                                            {"llround", "c_round"},
                                                            {"scalbn", "np.ldexp"},
                                                            {"erf", "np.vectorize(math.erf)"},
                                                            {"erfc", "np.vectorize(math.erfc)"}};
    if (isAmong(name, "fdim fma ilogb isnormal lgamma logb remainder tgamma"))
        throw ExpressionError(formatted("NumPy has no {} with C's meaning: export to cpp, or use a reference", name));
    return renamed.contains(name) ? renamed.at(name) : "np." + name;
}

class Translator {
public:
    Translator(Dialect dialect, const SizeTranslator& sizes, const ArrayLookup& arrays)
        : m_dialect(dialect), m_sizes(sizes), m_arrays(arrays) {}

    Term translate(const Expression& expression) const {
        if (isIntegerConstant(expression))
            return constant(expression);
        const auto operand = [&](std::size_t k) { return translate(expression.operands[k]); };
        switch (expression.kind) {
        case Kind::Literal:
            return literal(expression);
        case Kind::Unary:
            return unary(expression.text, operand(0));
        case Kind::Binary:
            return isAmong(expression.text, "&& ||") ? logical(expression) : binary(expression);
        case Kind::Conditional:
            return choice(operand(0), operand(1), operand(2),
                          mayFail(expression.operands[1], m_sizes.scope()) ||
                              mayFail(expression.operands[2], m_sizes.scope()));
        case Kind::Call:
            return function(expression);
        case Kind::Cast:
            return cast(operand(0), expression.type.scalar);
        case Kind::Index:
            return element(expression);
        default:
            return expression.text == "i" ? Term{.text = "i", .nonNegative = true, .isArray = true}
                                          : m_sizes.translate(expression);
        }
    }

private:
    /// Arithmetic on decimal literals and loop counters alone is exact, as it is in a run.
    bool isIntegerConstant(const Expression& expression) const {
        if (expression.kind == Kind::Literal)
            return expression.text.find_first_not_of("0123456789") == std::string::npos;
        if (expression.kind == Kind::Name)
            return m_sizes.isCounter(expression.text);
        return (expression.kind == Kind::Unary || expression.kind == Kind::Binary) &&
               std::ranges::all_of(expression.operands, [&](const Expression& e) { return isIntegerConstant(e); });
    }

    Term constant(const Expression& expression) const {
        if (expression.names(Kind::Name).empty())
            return m_sizes.translate({.value = m_sizes.scope().evaluate(expression)});
        const Term term = m_sizes.translate(expression);
        return expression.kind != Kind::Name
                   ? term
                   : Term{m_dialect.pick(call("int", {term.text}), term.text), Int, Binding::Tight, true};
    }

    Term literal(const Expression& expression) const {
        const ScalarKind type = typeOfLiteral(expression);
        const bool isHex = lowered(expression.text).starts_with("0x") && expression.value.isInteger();
        const std::string digits =
            isHex ? formatted("{:#x}", expression.value.integer()) : m_dialect.number(expression.value);
        return {m_dialect.pick(expression.text, digits), type, Binding::Tight, true};
    }

    Term cast(const Term& term, ScalarKind kind) const {
        if (term.type == kind && (m_dialect.isCpp() || (term.isArray && term.isStored)))
            return term;
        const std::string type = kind == Double ? "double" : kind == Float ? "float" : m_dialect.type(kind);
        return {.text = m_dialect.pick(call(type, {term.text}), m_dialect.typedCall("c_cast", kind, {term.text})),
                .type = kind,
                .nonNegative = lowestOfKind(kind) == 0 || (term.nonNegative && kind >= term.type),
                .isArray = true};
    }

    static Int128 lowestOfKind(ScalarKind kind) { return isFloating(kind) ? -1 : lowestOf(kind); }

    /// Makes NumPy compute in `kind`, as C++ does by itself. NumPy gives a plain number the dtype of the other
    /// operand, so a number that fits that dtype needs no cast.
    Term operandOf(const Term& term, ScalarKind kind, const Term& otherOperand) const {
        // NumPy 1 widens a float32 array for an integer beyond 16 bits.
        const bool isSmall = term.text.size() <= 4 && term.text.find_first_not_of("0123456789") == std::string::npos;
        const bool fits = !isFloating(kind) ? term.nonNegative || (lowestOf(kind) < 0 && term.type != UInt)
                                            : kind == Double || (term.type == Int && isSmall);
        const bool widensAlike = term.isArray && term.isStored && term.type == Long && kind == Double &&
                                 !otherOperand.isArray && otherOperand.type == Double;
        if (m_dialect.isCpp() || (!term.isArray && otherOperand.isArray && fits) || widensAlike)
            return term;
        return cast(term, kind);
    }

    Term truth(const Term& term) const {
        return term.isArray && !term.isStored && term.binding == Binding::Loose
                   ? term
                   : asTruthValue(infix(term.isArray ? term : cast(term, term.type), "!=", {"0"}, Int));
    }

    /// Marks the result of a comparison, which is an array of bools in NumPy and an int in C.
    static Term asTruthValue(Term term) {
        term.isStored = false;
        term.nonNegative = true;
        return term;
    }

    Term unary(const std::string& symbol, const Term& operand) const {
        if (symbol == "!" && !m_dialect.isCpp())
            return asTruthValue(infix(cast(operand, operand.type), "==", {"0"}, Int));
        const ScalarKind type = symbol == "!" ? Int : promoted(operand.type);
        const bool isPlain = !operand.isArray && type == Double;
        const Term value =
            isPlain || (m_dialect.isCpp() && operand.type != Half) ? operand : cast(operand, promoted(operand.type));
        return {symbol + value.within(Binding::Tight), type, Binding::Prefix, false, value.isArray};
    }

    Term logical(const Expression& expression) const {
        const Term left = translate(expression.operands[0]), right = translate(expression.operands[1]);
        const bool isAnd = expression.text == "&&";
        if (m_dialect.isCpp())
            return infix(left, expression.text, right, Int);
        if (!mayFail(expression.operands[1], m_sizes.scope()))
            return asTruthValue(infix(truth(left), isAnd ? "&" : "|", truth(right), Int));
        return choice(left, isAnd ? truth(right) : Term{"1", Int}, isAnd ? Term{"0", Int} : truth(right), true);
    }

    /// Whether Python's own arithmetic gives C's result, since nothing is an array, narrow, unsigned or overflowing.
    bool isPlainArithmetic(const Expression& expression, const Term& left, const Term& right) const {
        const auto isPlain = [](const Term& term) {
            return !term.isArray && (term.type == Int || term.type == Long || term.type == Double);
        };
        if (!isPlain(left) || !isPlain(right) || commonOf(left, right) == Int || isAmong(expression.text, "<< >>"))
            return false;
        try {
            const Number value = m_sizes.scope().evaluate(expression);
            return value.isInteger() || value.real() - value.real() == 0;
        } catch (const ExpressionError&) {
            return false;
        }
    }

    Term binary(const Expression& expression) const {
        const std::string& symbol = expression.text;
        Term left = translate(expression.operands[0]), right = translate(expression.operands[1]);
        if (!m_dialect.isCpp() && isPlainArithmetic(expression, left, right))
            return m_sizes.translate(expression);
        const bool shifts = symbol == "<<" || symbol == ">>";
        const ScalarKind type = shifts ? promoted(left.type) : commonOf(left, right);
        if (m_dialect.isCpp() && (left.type == Half || right.type == Half))
            left = cast(left, type);
        if (shifts && right.type > type && !m_dialect.isCpp())
            right = cast(right, type);
        left = operandOf(left, type, right);
        right = operandOf(right, type, left);
        if (isComparison(symbol))
            return asTruthValue(infix(left, symbol, right, Int));
        const bool divides = !isFloating(type) && isAmong(symbol, "/ %");
        const bool isOperatorLikeC = m_dialect.isCpp() || (left.nonNegative && right.nonNegative && !right.isArray);
        if (divides && !(isOperatorLikeC && isNonZeroConstant(expression.operands[1], m_sizes.scope())))
            return {call(symbol == "/" ? "c_div" : "c_mod", {left.text, right.text}), type, Binding::Tight,
                    left.nonNegative && right.nonNegative, true};
        Term result = infix(left, divides && symbol == "/" ? m_dialect.pick("/", "//") : symbol, right, type);
        // A sum, a product or a left shift may wrap around.
        result.nonNegative = lowestOfKind(type) == 0 || (result.nonNegative && !isAmong(symbol, "+ * <<"));
        return result;
    }

    Term choice(const Term& condition, Term a, Term b, bool lazily) const {
        const ScalarKind type = commonOf(a, b);
        Term result{.type = type, .nonNegative = a.nonNegative && b.nonNegative, .isArray = true};
        if (m_dialect.isCpp()) {
            if (a.type == Half || b.type == Half) {
                a = cast(a, type);
                b = cast(b, type);
            }
            result.binding = Binding::Loose;
            result.text = formatted("{} ? {} : {}", condition.within(Binding::Sum), a.within(Binding::Sum),
                                    b.within(Binding::Sum));
            return result;
        }
        if (!a.isArray && !b.isArray && a.type == b.type && (type == Int || type == Double) && condition.isArray) {
            result.isStored = type == Double;
        } else {
            a = operandOf(a, type, b);
            b = operandOf(b, type, a);
        }
        result.text = lazily ? m_dialect.typedCall("c_choose", type,
                                                   {"i", condition.text, "lambda i: " + a.text, "lambda i: " + b.text})
                             : call("np.where", {condition.text, a.text, b.text});
        return result;
    }

    Term minOrMax(const std::string& name, const Term& a, const Term& b) const {
        const ScalarKind type = commonOf(a, b);
        const Term first = operandOf(a, type, b);
        return {.text = m_dialect.isCpp() ? m_dialect.typedCall("std::" + name, type, {a.text, b.text})
                                          : call("c_" + name, {first.text, operandOf(b, type, first).text}),
                .type = type,
                .nonNegative = a.nonNegative && b.nonNegative,
                .isArray = true};
    }

    Term function(const Expression& expression) const {
        const std::string& name = expression.text;
        std::vector<Term> operands;
        for (const Expression& operand : expression.operands)
            operands.push_back(translate(operand));
        if (name == "min" || name == "max")
            return minOrMax(name, operands[0], operands[1]);
        if (name == "clamp")
            return minOrMax("min", minOrMax("max", operands[0], operands[1]), operands[2]);
        if (isAmong(name, "abs labs llabs")) {
            const Term value = cast(operands[0], promoted(operands[0].type));
            return lowestOfKind(value.type) == 0 ? value
                                                 : Term{.text = call(m_dialect.pick("std::abs", "abs"), {value.text}),
                                                        .type = value.type,
                                                        .isArray = true};
        }
        if (name == "ceil_div" || name == "round_up") {
            const Term n = cast(operands[0], Long), m = cast(operands[1], Long);
            const std::string quotient =
                formatted("c_div({0} + {1} - 1, {1})", n.within(Binding::Sum), m.within(Binding::Tight));
            return {.text = m_dialect.pick(call(name, {n.text, m.text}),
                                           name == "ceil_div" ? quotient : quotient + " * " + m.within(Binding::Tight)),
                    .binding = Binding::Product,
                    .isArray = true};
        }
        return mathFunction(name, operands);
    }

    Term mathFunction(const std::string& name, const std::vector<Term>& operands) const {
        const std::string base = doubleFormOf(name);
        const bool classifies = isAmong(base, "isfinite isinf isnan isnormal signbit");
        const ScalarKind real = base != name || (classifies && promoted(operands[0].type) == Float) ? Float : Double;
        Texts arguments;
        for (const Term& operand : operands) {
            const bool isExponent = !arguments.empty() && isAmong(base, "ldexp scalbn");
            // C++ converts an integer argument to double by itself, and so do the NumPy functions listed here.
            const bool convertsAlike =
                real == Double && (m_dialect.isCpp() ? !isFloating(operand.type)
                                                     : operand.type == Long && operand.isArray && operand.isStored &&
                                                           isAmong(base, "sin cos tan exp log sqrt hypot"));
            arguments.push_back(isExponent      ? cast(operand, Int).text
                                : convertsAlike ? operand.text
                                                : cast(operand, real).text);
        }
        const ScalarKind type = classifies || base == "ilogb"                  ? Int
                                : isAmong(base, "lrint llrint lround llround") ? Long
                                                                               : real;
        const Term result{.text = call(m_dialect.isCpp() ? "std::" + base : numpyFunction(base), arguments),
                          .type = type,
                          .isArray = true,
                          .isStored = type == real && !base.starts_with("erf")};
        return cast(result, type);
    }

    Term element(const Expression& expression) const {
        Term array = m_arrays(expression.text);
        Term index = translate(expression.operands[0]);
        if (!m_dialect.isCpp() && !index.isStored)
            index = cast(index, Long);
        const bool isDirect = m_dialect.isCpp() || index.nonNegative;
        const std::string at = m_dialect.isCpp() || index.isArray ? index.text : cast(index, Long).text;
        array.text = isDirect ? formatted("{}[{}]", array.text, at) : call("c_index", {array.text, at});
        array.nonNegative = lowestOfKind(array.type) == 0;
        array.isArray = true;
        return array;
    }

    Dialect m_dialect;
    const SizeTranslator& m_sizes;
    const ArrayLookup& m_arrays;
};

} // namespace

std::string translateValues(Dialect dialect, const SizeTranslator& sizes, const ArrayLookup& arrays,
                            const Expression& expression) {
    const std::string text = Translator(dialect, sizes, arrays).translate(expression).text;
    const char* index = expression.names(Kind::Name).contains("i") ? " i" : "";
    return dialect.pick(formatted("[&](int64_t{}) {{ return {}; }}", index, text), "lambda i: " + text);
}

} // namespace clwb::exporting
