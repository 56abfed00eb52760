#include "core/expr/evaluator.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <numeric>

namespace clwb {
namespace {

using Kind = Expression::Kind;

[[noreturn]] void overflow() {
    throw ExpressionError("the result does not fit in a 64-bit integer");
}

/// Integers are longs. Only an operand that already needs a ulong lets the result be one.
Number checked(Int128 result, Int128 left, Int128 right = 0) {
    const bool isUnsigned = std::max(left, right) > INT64_MAX;
    if (result < INT64_MIN || result > (isUnsigned ? Int128{UINT64_MAX} : Int128{INT64_MAX}))
        overflow();
    return result;
}

bool isTrue(const Number& value) {
    return value.real() != 0;
}

template <class T>
std::optional<Number> comparison(const std::string& symbol, T a, T b) {
    if (symbol == "==" || symbol == "!=")
        return Number((a == b) == (symbol == "=="));
    if (symbol == "<" || symbol == ">")
        return Number(symbol == "<" ? a < b : a > b);
    if (symbol == "<=" || symbol == ">=")
        return Number(symbol == "<=" ? a <= b : a >= b);
    return std::nullopt;
}

Int128 integerOperation(const std::string& symbol, Int128 a, Int128 b) {
    if ((symbol == "/" || symbol == "%") && b == 0)
        throw ExpressionError("it divides by zero");
    if ((symbol == "<<" || symbol == ">>") && (b < 0 || b > 63))
        throw ExpressionError(formatted("it shifts by {}, and only 0 to 63 is defined", b));
    switch (symbol[0]) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '/':
        return a / b;
    case '%':
        return a % b;
    case '&':
        return a & b;
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '>':
        return a >> static_cast<int>(b);
    default:
        Int128 product = 0;
        if (__builtin_mul_overflow(a, symbol == "*" ? b : Int128{1} << static_cast<int>(b), &product))
            overflow();
        return product;
    }
}

Number binary(const std::string& symbol, const Number& left, const Number& right) {
    if (left.isInteger() && right.isInteger()) {
        const Int128 a = left.integer(), b = right.integer();
        const auto compared = comparison(symbol, a, b);
        return compared ? *compared : checked(integerOperation(symbol, a, b), a, b);
    }
    const double a = left.real(), b = right.real();
    if (const auto compared = comparison(symbol, a, b))
        return *compared;
    if (symbol == "+" || symbol == "-")
        return symbol == "+" ? a + b : a - b;
    if (symbol == "*" || symbol == "/")
        return symbol == "*" ? a * b : a / b;
    throw ExpressionError(formatted("'{}' needs integers", symbol));
}

Number unary(const std::string& symbol, const Number& value) {
    if (symbol == "!")
        return !isTrue(value);
    if (symbol == "+")
        return value;
    if (value.isInteger())
        return checked(symbol == "-" ? -value.integer() : ~value.integer(), value.integer());
    if (symbol == "~")
        throw ExpressionError("'~' needs an integer");
    return -value.real();
}

Number cast(ScalarKind kind, Number value) {
    if (!isFloating(kind) && !value.isInteger()) {
        value = std::trunc(value.real());
        if (const auto why = whyNotRepresentable(kind, value))
            throw ExpressionError(*why);
    }
    std::array<std::byte, 8> bytes{};
    storeScalar(kind, value, bytes.data());
    return loadScalar(kind, bytes.data());
}

Number call(const std::string& name, const std::vector<Number>& arguments) {
    const std::vector<std::string> known{"round_up", "ceil_div", "min", "max"};
    if (std::ranges::count(known, name) == 0)
        throw ExpressionError(formatted("there is no function {} here: {}", inQuotes(name), choiceHint(name, known)));
    if (arguments.size() != 2)
        throw ExpressionError(formatted("{} takes 2 arguments", name));
    if (name == "min" || name == "max") {
        const Number& chosen = arguments[isTrue(binary(name == "min" ? "<" : ">", arguments[0], arguments[1])) ? 0 : 1];
        return arguments[0].isInteger() && arguments[1].isInteger() ? chosen : Number(chosen.real());
    }
    const auto n = arguments[0].whole(), m = arguments[1].whole();
    if (!n || !m || *n < 0 || *m <= 0)
        throw ExpressionError(formatted("{}(n, m) needs whole numbers, n from 0 and m from 1", name));
    const Int128 quotient = (*n + *m - 1) / *m;
    return checked(name == "ceil_div" ? quotient : quotient * *m, 0);
}

/// Evaluates params and defines in the order of their uses.
class Resolver {
public:
    Resolver(const Named<Expr>& params, const Named<Expr>& defines, Scope& scope) : m_scope(scope) {
        for (const auto& [name, text] : params)
            add(name, {pointerTo("/params", name), text, false});
        for (const auto& [name, text] : defines)
            add(name, {pointerTo("/defines", name), text, true});
    }

    void resolve(const std::string& name) {
        const auto found = m_entries.find(name);
        if (found == m_entries.end() || found->second.resolved)
            return;
        Entry& entry = found->second;
        if (std::ranges::count(m_chain, name) > 0)
            refuse(entry.pointer, formatted("{} depends on itself: {} → {}", name, joined(m_chain, " → "), name));
        if (m_chain.size() == limits::expressionDepth)
            refuse(entry.pointer, formatted("params depend on each other through more than the limit of {} levels",
                                            limits::expressionDepth));
        m_chain.push_back(name);
        const bool isArithmetic = resolveUses(entry.text);
        m_chain.pop_back();
        if (isArithmetic || !entry.mayBeText)
            m_scope.values[name] = m_scope.number(entry.text, entry.pointer, name);
        entry.resolved = true;
    }

private:
    struct Entry {
        std::string pointer;
        Expr text;
        bool mayBeText = false;
        bool resolved = false;
    };

    void add(const std::string& name, const Entry& entry) {
        checkName(name, entry.pointer);
        if (!m_entries.emplace(name, entry).second)
            refuse(entry.pointer, formatted("{} is both a param and a define: keep one", name));
    }

    /// Whether `text` is arithmetic over numbers that are known.
    bool resolveUses(const Expr& text) {
        try {
            const Expression expression = Expression::parse(text);
            bool known = expression.names(Kind::Index).empty();
            for (const std::string& function : expression.names(Kind::Call))
                known = known &&
                        (function == "round_up" || function == "ceil_div" || function == "min" || function == "max");
            for (const std::string& used : expression.names(Kind::Name)) {
                resolve(used);
                known = known && m_scope.values.contains(used);
            }
            return known;
        } catch (const ExpressionError&) {
            return false;
        }
    }

    Scope& m_scope;
    std::map<std::string, Entry> m_entries;
    std::vector<std::string> m_chain;
};

} // namespace

std::string macroText(const Scope& scope, const std::string& name, const Expr& text) {
    if (text.find_first_of("\r\n") != std::string::npos || trimmed(text).ends_with('\\'))
        refuse(pointerTo("/defines", name),
               formatted("the define {} must be one line, with no backslash at its end", name));
    const auto found = scope.values.find(name);
    if (found == scope.values.end() || Expression::parse(text).isNumber())
        return std::string(trimmed(text));
    const Number& value = found->second;
    if (!std::isfinite(value.real()))
        return std::isnan(value.real()) ? "NAN" : value.real() < 0 ? "-INFINITY" : "INFINITY";
    const std::string digits = value.text();
    return value.isInteger() || digits.find_first_of(".e") != std::string::npos ? digits : digits + ".0";
}

Scope Scope::of(const Named<Expr>& params, const Named<Expr>& defines, std::uint64_t alignmentBytes) {
    Scope scope{.alignmentBytes = alignmentBytes};
    Resolver resolver(params, defines, scope);
    for (const auto& param : params)
        resolver.resolve(param.first);
    for (const auto& [name, text] : defines) {
        resolver.resolve(name);
        scope.macros.emplace_back(name, macroText(scope, name, text));
    }
    return scope;
}

Number Scope::evaluate(const Expression& expression) const {
    const auto operand = [&](std::size_t i) { return evaluate(expression.operands[i]); };
    switch (expression.kind) {
    case Kind::Literal:
        return expression.value;
    case Kind::Name: {
        if (const auto found = values.find(expression.text); found != values.end())
            return found->second;
        if (const auto constant = builtInConstant(expression.text))
            return *constant;
        std::vector<std::string> known;
        for (const auto& entry : values)
            known.push_back(entry.first);
        throw ExpressionError(formatted("there is no numeric param {}: {}", inQuotes(expression.text),
                                        known.empty() ? "add it to the params" : choiceHint(expression.text, known)));
    }
    case Kind::Unary:
        return unary(expression.text, operand(0));
    case Kind::Binary:
        if (expression.text == "&&")
            return isTrue(operand(0)) && isTrue(operand(1));
        if (expression.text == "||")
            return isTrue(operand(0)) || isTrue(operand(1));
        return binary(expression.text, operand(0), operand(1));
    case Kind::Conditional: {
        const bool first = isTrue(operand(0));
        const Number chosen = operand(first ? 1 : 2);
        return isReal(expression.operands[first ? 2 : 1]) ? Number(chosen.real()) : chosen;
    }
    case Kind::Call: {
        std::vector<Number> arguments;
        for (const Expression& argument : expression.operands)
            arguments.push_back(evaluate(argument));
        return call(expression.text, arguments);
    }
    case Kind::Cast:
        return cast(expression.type.scalar, operand(0));
    case Kind::SizeOf:
        return expression.type.sizeBytes();
    case Kind::Align:
        return alignmentInElements(alignmentBytes, expression.type);
    case Kind::Index:
        break;
    }
    throw ExpressionError(formatted("only an expectation or a host edit can read {}[…]", expression.text));
}

bool Scope::isReal(const Expression& expression) const {
    const auto anyReal = [&](std::ptrdiff_t first) {
        return std::any_of(expression.operands.begin() + first, expression.operands.end(),
                           [&](const Expression& operand) { return isReal(operand); });
    };
    switch (expression.kind) {
    case Kind::Literal:
    case Kind::Name:
        return !evaluate(expression).isInteger();
    case Kind::Unary:
    case Kind::Binary:
        return expression.text.find_first_of("+-*/") == 0 && anyReal(0);
    case Kind::Conditional:
        return anyReal(1);
    case Kind::Call:
        return (expression.text == "min" || expression.text == "max") && anyReal(0);
    case Kind::Cast:
        return isFloating(expression.type.scalar);
    default:
        return false;
    }
}

Number Scope::number(const Expr& text, const std::string& pointer, const std::string& what) const {
    try {
        return evaluate(Expression::parse(text));
    } catch (const ExpressionError& error) {
        refuseExpression(pointer, what, text, error);
    }
}

std::uint64_t Scope::size(const Expr& text, const std::string& pointer, const std::string& what, std::uint64_t least,
                          Code code) const {
    const Number value = number(text, pointer, what);
    if (value.real() >= 0x1p63)
        refuse(Code::TooLarge, pointer,
               formatted("{} is {}, which no device can hold: make it smaller", what, value.text()));
    const auto whole = value.whole();
    if (!whole || *whole < least)
        refuse(code, pointer, formatted("{} is {}, and must be a whole number from {}", what, value.text(), least));
    return static_cast<std::uint64_t>(*whole);
}

std::optional<Number> builtInConstant(std::string_view name) {
    static const std::map<std::string_view, Number> constants{{"M_PI", M_PI},
                                                              {"M_PI_2", M_PI_2},
                                                              {"M_PI_4", M_PI_4},
                                                              {"M_E", M_E},
                                                              {"M_SQRT2", M_SQRT2},
                                                              {"M_SQRT1_2", M_SQRT1_2},
                                                              {"M_LN2", M_LN2},
                                                              {"M_LN10", M_LN10},
                                                              {"NAN", std::nan("")},
                                                              {"nan", std::nan("")},
                                                              {"INFINITY", HUGE_VAL},
                                                              {"inf", HUGE_VAL},
                                                              {"FLT_MAX", double{FLT_MAX}},
                                                              {"FLT_MIN", double{FLT_MIN}},
                                                              {"FLT_EPSILON", double{FLT_EPSILON}},
                                                              {"DBL_MAX", DBL_MAX},
                                                              {"DBL_MIN", DBL_MIN},
                                                              {"DBL_EPSILON", DBL_EPSILON},
                                                              {"INT_MAX", INT_MAX},
                                                              {"INT_MIN", INT_MIN},
                                                              {"UINT_MAX", UINT_MAX},
                                                              {"LONG_MAX", INT64_MAX},
                                                              {"LONG_MIN", INT64_MIN},
                                                              {"ULONG_MAX", UINT64_MAX}};
    const auto found = constants.find(name);
    return found == constants.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t alignmentInElements(std::uint64_t alignmentBytes, const ElementType& type) {
    return std::max<std::uint64_t>(1, alignmentBytes / std::gcd(alignmentBytes, type.sizeBytes()));
}

void checkName(const std::string& name, const std::string& pointer) {
    if (name.empty())
        refuse(pointer, "a name is missing here: give one, such as 'data'");
    if (!isIdentifier(name) || name.size() > limits::nameLength)
        refuse(pointer,
               formatted("{} cannot be a name: use up to {} ASCII letters, digits and '_', not starting with a digit",
                         inQuotes(name), limits::nameLength));
    if (name == "i")
        refuse(pointer, "'i' is the index in fills and expectations: choose another name");
}

void refuseExpression(const std::string& pointer, const std::string& what, const Expr& text,
                      const ExpressionError& error) {
    if (trimmed(text).empty())
        refuse(pointer, formatted("{} is missing: give a number or an expression", what));
    refuse(pointer, formatted("{}, {}: {}", what, inQuotes(text), error.what()));
}

} // namespace clwb
