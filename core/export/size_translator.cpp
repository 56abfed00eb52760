#include "core/export/size_translator.h"

#include "core/base/format.h"

#include <climits>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

namespace clwb::exporting {
namespace {

using Kind = Expression::Kind;
using Binding = Term::Binding;
using enum ScalarKind;

ScalarKind widerOf(const Term& a, const Term& b) {
    return a.type > b.type ? a.type : b.type;
}

/// The value of an expression that depends on no name and no device.
std::optional<Number> fixedValue(const Expression& expression) {
    try {
        if (expression.names(Kind::Name).empty() && expression.names(Kind::Align).empty())
            return Scope().evaluate(expression);
    } catch (const ExpressionError&) {
        // An expression that fails here is in a branch that the run does not take.
    }
    return std::nullopt;
}

} // namespace

bool isComparison(const std::string& symbol) {
    return symbol.ends_with('=') || symbol == "<" || symbol == ">";
}

Term infix(const Term& left, const std::string& symbol, const Term& right, ScalarKind type) {
    const Binding own = symbol == "+" || symbol == "-"               ? Binding::Sum
                        : symbol.find_first_of("*/%") != symbol.npos ? Binding::Product
                                                                     : Binding::Loose;
    const Binding leastOnLeft = own != Binding::Loose ? own : isComparison(symbol) ? Binding::Sum : Binding::Prefix;
    const Binding leastOnRight = own == Binding::Sum       ? Binding::Product
                                 : own == Binding::Product ? Binding::Prefix
                                                           : leastOnLeft;
    return {.text = formatted("{} {} {}", left.within(leastOnLeft), symbol, right.within(leastOnRight)),
            .type = type,
            .binding = own,
            .nonNegative = isComparison(symbol) || (symbol != "-" && left.nonNegative && right.nonNegative),
            .isArray = left.isArray || right.isArray};
}

SizeTranslator::SizeTranslator(Dialect dialect, Identifiers& names, Scope scope)
    : m_dialect(dialect), m_names(names), m_scope(std::move(scope)) {}

void SizeTranslator::enterLoop(const std::string& counter) {
    m_counters.insert(counter);
}

void SizeTranslator::leaveLoop(const std::string& counter) {
    m_counters.erase(counter);
}

Term SizeTranslator::number(const Number& value) const {
    const ScalarKind type = !value.isInteger()                  ? Double
                            : value.integer() > INT64_MAX       ? ULong
                            : std::abs(value.real()) <= INT_MAX ? Int
                                                                : Long;
    const std::string text = m_dialect.number(value);
    return {text, type, text.starts_with('-') ? Binding::Prefix : Binding::Tight, value.real() >= 0};
}

Term SizeTranslator::converted(const Term& term, ScalarKind kind) const {
    if (term.type == kind || (!m_dialect.isCpp() && isFloating(term.type) == isFloating(kind)))
        return {term.text, kind, term.binding, term.nonNegative};
    const std::string function = kind == Double ? m_dialect.pick("double", "float")
                                                : m_dialect.pick(kind == ULong ? "uint64_t" : "int64_t", "int");
    return {call(function, {term.text}), kind, Binding::Tight, term.nonNegative};
}

Term SizeTranslator::name(const Expression& expression) const {
    if (isCounter(expression.text))
        return {.text = m_names.of(expression.text), .nonNegative = true};
    Term term = number(m_scope.evaluate(expression));
    const ScalarKind type = term.type == Int ? Long : term.type;
    if (m_scope.values.contains(expression.text))
        return {m_names.of(expression.text), type, Binding::Tight, term.nonNegative};
    if (expression.text.starts_with("M_"))
        term.text = m_dialect.pick(expression.text, expression.text == "M_PI" ? "math.pi" : term.text);
    return converted(term, type);
}

Term SizeTranslator::binary(const Expression& expression) const {
    const std::string& symbol = expression.text;
    Term left = translate(expression.operands[0]);
    const Term right = translate(expression.operands[1]);
    if (symbol == "&&" || symbol == "||") {
        const Term both = infix(left, m_dialect.pick(symbol, symbol == "&&" ? "and" : "or"), right, Int);
        return m_dialect.isCpp() ? both : Term{call("bool", {both.text}), Int, Binding::Tight, true};
    }
    if (isComparison(symbol))
        return infix(left, symbol, right, Int);
    const bool shifts = symbol == "<<" || symbol == ">>";
    // A run computes in 64 bits. C++ would use an int for these operands, which could overflow.
    if (const auto value = fixedValue(expression);
        left.type == Int && (shifts || right.type == Int) && (!value || number(*value).type != Int || symbol == ">>"))
        left = converted(left, Long);
    const ScalarKind type = shifts ? left.type : widerOf(left, right);
    if (m_dialect.isCpp() || type == Double || (symbol != "/" && symbol != "%"))
        return infix(left, symbol, right, type);
    if (left.nonNegative && right.nonNegative)
        return infix(left, symbol == "/" ? "//" : "%", right, type);
    return {call(symbol == "/" ? "c_div" : "c_mod", {left.text, right.text}), type};
}

Term SizeTranslator::function(const Expression& expression) const {
    const Term a = translate(expression.operands[0]), b = translate(expression.operands[1]);
    if (expression.text != "min" && expression.text != "max") {
        const auto integer = [&](const Term& term) { return term.type == Double ? converted(term, Long) : term; };
        return {call(expression.text, {integer(a).text, integer(b).text}), Long, Binding::Tight, true};
    }
    const ScalarKind type = widerOf(a, b);
    return {m_dialect.isCpp() ? m_dialect.typedCall("std::" + expression.text, type, {a.text, b.text})
                              : call(expression.text, {converted(a, type).text, converted(b, type).text}),
            type, Binding::Tight, a.nonNegative && b.nonNegative};
}

Term SizeTranslator::cast(const Expression& expression) const {
    const Term operand = translate(expression.operands[0]);
    const ScalarKind kind = expression.type.scalar;
    if (kind == Double || (kind == Long && operand.type != ULong))
        return converted(operand, kind);
    const ScalarKind wide = isFloating(kind) ? Double : kind == ULong ? ULong : Long;
    if (m_dialect.isCpp())
        return converted({call(m_dialect.type(kind), {operand.text}), kind}, wide);
    return {m_dialect.typedCall("c_cast", kind, {operand.text}) + ".item()", wide};
}

Term SizeTranslator::translate(const Expression& expression) const {
    if (const auto value = fixedValue(expression); value && !std::isfinite(value->real()))
        return number(*value); // Python refuses 1.0 / 0
    switch (expression.kind) {
    case Kind::Literal:
        return number(expression.value);
    case Kind::Name:
        return name(expression);
    case Kind::Unary: {
        const Term operand = translate(expression.operands[0]);
        if (expression.text == "!")
            return {m_dialect.pick("!", "not ") + operand.within(Binding::Tight), Int, Binding::Loose, true};
        if (const auto value = fixedValue(expression); value && operand.type == ULong)
            return number(*value);
        return {expression.text + operand.within(Binding::Tight), operand.type, Binding::Prefix};
    }
    case Kind::Binary:
        return binary(expression);
    case Kind::Conditional: {
        const std::string condition = translate(expression.operands[0]).within(Binding::Sum);
        Term a = translate(expression.operands[1]), b = translate(expression.operands[2]);
        const ScalarKind type = widerOf(a, b);
        if (type == Double) {
            a = converted(a, type);
            b = converted(b, type);
        }
        return {m_dialect.isCpp()
                    ? formatted("{} ? {} : {}", condition, a.within(Binding::Sum), b.within(Binding::Sum))
                    : formatted("{} if {} else {}", a.within(Binding::Sum), condition, b.within(Binding::Sum)),
                type, Binding::Loose, a.nonNegative && b.nonNegative};
    }
    case Kind::Call:
        return function(expression);
    case Kind::Cast:
        return cast(expression);
    case Kind::SizeOf:
    case Kind::Align: {
        Texts arguments = expression.kind == Kind::Align ? Texts{"context"} : Texts{};
        if (expression.type.lanes > 1)
            arguments.push_back(std::to_string(expression.type.storedLanes()));
        return {m_dialect.typedCall(expression.kind == Kind::Align ? "align" : "size_of", expression.type.scalar,
                                    arguments),
                Long, Binding::Tight, true};
    }
    case Kind::Index:
        break;
    }
    throw ExpressionError(formatted("only an expectation or a host edit can read {}[…]", expression.text));
}

Term SizeTranslator::whole(const Expr& text) const {
    const Term term = of(text);
    return term.type == Double ? converted(term, Long) : term;
}

std::string SizeTranslator::as(ScalarKind kind, const Expr& text) const {
    return call(m_dialect.type(kind), {of(text).text});
}

} // namespace clwb::exporting
