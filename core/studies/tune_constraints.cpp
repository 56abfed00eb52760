#include "core/studies/tune_constraints.h"

#include <algorithm>
#include <cmath>

namespace clwb {
namespace {

void splitAtAnd(const Expression& expression, std::vector<Expression>& conditions) {
    if (expression.kind != Expression::Kind::Binary || expression.text != "&&")
        return conditions.push_back(expression);
    for (const Expression& operand : expression.operands)
        splitAtAnd(operand, conditions);
}

std::vector<Number> numbersOf(const std::vector<Expr>& values, const Scope& empty) {
    std::vector<Number> numbers;
    try {
        for (const Expr& value : values)
            numbers.push_back(empty.evaluate(Expression::parse(value)));
    } catch (const ExpressionError&) {
        return {};
    }
    return numbers;
}

} // namespace

TuneConstraints::TuneConstraints(Experiment settings, Named<std::vector<Expr>> axes, std::uint64_t alignmentBytes)
    : m_settings(std::move(settings)), m_axes(std::move(axes)), m_scope{.alignmentBytes = alignmentBytes} {
    for (const auto& axis : m_axes)
        m_numbers.push_back(numbersOf(axis.second, m_scope));
    std::vector<Expression> conditions;
    for (const Expr& text : m_settings.constraints) {
        int budget = 2000;
        try {
            if (const auto expression = inTermsOfAxes(Expression::parse(text), budget))
                splitAtAnd(*expression, conditions);
            else
                m_isInDoubt = true;
        } catch (const ExpressionError&) {
            m_isInDoubt = true; // allows() says what is wrong
        }
    }
    chooseOrder(conditions);
    for (const Expression& condition : conditions)
        m_conditions.push_back(termOf(condition));
}

/// Puts the other params' expressions in place of their names. Nothing if it names an axis that is not of numbers, or
/// if it would grow past the budget of nodes.
std::optional<Expression> TuneConstraints::inTermsOfAxes(Expression expression, int& budget) const {
    if (--budget < 0)
        return std::nullopt;
    if (expression.kind == Expression::Kind::Name) {
        const auto axis = std::ranges::find(m_axes, expression.text, &Named<std::vector<Expr>>::value_type::first);
        if (axis != m_axes.end())
            return m_numbers[static_cast<std::size_t>(axis - m_axes.begin())].empty() ? std::nullopt
                                                                                      : std::optional(expression);
        for (const Named<Expr>* list : {&m_settings.params, &m_settings.defines})
            if (const Expr* value = findNamed(*list, expression.text))
                return inTermsOfAxes(Expression::parse(*value), budget);
    }
    for (Expression& operand : expression.operands) {
        std::optional<Expression> replaced = inTermsOfAxes(operand, budget);
        if (!replaced)
            return std::nullopt;
        operand = std::move(*replaced);
    }
    return expression;
}

/// The condition that lacks the fewest axes gets them next.
void TuneConstraints::chooseOrder(const std::vector<Expression>& conditions) {
    const auto lackedBy = [this](const Expression* condition) {
        const std::set<std::string> names =
            condition ? condition->names(Expression::Kind::Name) : std::set<std::string>();
        std::vector<std::size_t> axes;
        for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
            if ((!condition || names.contains(m_axes[axis].first)) && std::ranges::count(m_order, axis) == 0)
                axes.push_back(axis);
        return axes;
    };
    while (m_order.size() < m_axes.size()) {
        std::vector<std::size_t> next = lackedBy(nullptr);
        for (const Expression& condition : conditions)
            if (const std::vector<std::size_t> lacked = lackedBy(&condition);
                !lacked.empty() && lacked.size() < next.size())
                next = lacked;
        m_order.insert(m_order.end(), next.begin(), next.end());
    }
}

TuneConstraints::Term TuneConstraints::termOf(const Expression& expression) const {
    Term term{expression};
    for (std::size_t level = 0; level < m_order.size(); ++level)
        if (expression.kind == Expression::Kind::Name && expression.text == m_axes[m_order[level]].first)
            term.lastLevel = level;
    for (const Expression& operand : expression.operands)
        term.lastLevel = std::max(term.lastLevel, term.operands.emplace_back(termOf(operand)).lastLevel);
    return term;
}

/// The values that the term can take once the axes up to `level` are chosen. It may be wider than they are.
TuneConstraints::Range TuneConstraints::rangeOf(const Term& term, std::size_t level) const {
    constexpr double exactUpTo = 0x1p52;
    const Expression& expression = term.expression;
    if (term.lastLevel <= level) {
        try {
            const double value = m_scope.evaluate(expression).real();
            return std::abs(value) < exactUpTo ? Range{value, value} : Range();
        } catch (const ExpressionError&) {
            m_isInDoubt = true;
            return {};
        }
    }
    if (expression.kind == Expression::Kind::Name) {
        const auto [low, high] = std::ranges::minmax(m_numbers[m_order[term.lastLevel]], {}, &Number::real);
        return {low.real(), high.real()};
    }
    if (expression.kind != Expression::Kind::Binary)
        return {};
    const Range a = rangeOf(term.operands[0], level), b = rangeOf(term.operands[1], level);
    const std::string& symbol = expression.text;
    const auto isFalse = [](const Range& range) { return range.low == 0 && range.high == 0; };
    const auto truth = [](bool canHold) { return Range{0, canHold ? 1.0 : 0.0}; };
    if (symbol == "&&" || symbol == "||")
        return truth(symbol == "&&" ? !isFalse(a) && !isFalse(b) : !isFalse(a) || !isFalse(b));
    if (std::max({std::abs(a.low), std::abs(a.high), std::abs(b.low), std::abs(b.high)}) >= exactUpTo)
        return {};
    if (symbol == "<" || symbol == "<=")
        return truth(symbol == "<" ? a.low < b.high : a.low <= b.high);
    if (symbol == ">" || symbol == ">=")
        return truth(symbol == ">" ? a.high > b.low : a.high >= b.low);
    if (symbol == "==")
        return truth(a.low <= b.high && b.low <= a.high);
    if (symbol == "+" || symbol == "-")
        return symbol == "+" ? Range{a.low + b.low, a.high + b.high} : Range{a.low - b.high, a.high - b.low};
    if (symbol != "*")
        return {};
    const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return {low, high};
}

bool TuneConstraints::choose(std::size_t level, std::size_t index) {
    if (const std::size_t axis = m_order[level]; !m_numbers[axis].empty())
        m_scope.values[m_axes[axis].first] = m_numbers[axis][index];
    return std::ranges::none_of(m_conditions, [&](const Term& condition) {
        const Range range = condition.lastLevel < level ? Range() : rangeOf(condition, level);
        return range.low == 0 && range.high == 0;
    });
}

bool TuneConstraints::allows(const TuneIndices& point) const {
    if (m_settings.constraints.empty())
        return true;
    Experiment settings = m_settings;
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
        settings.set(m_axes[axis].first, m_axes[axis].second[point[axis]]);
    Scope scope;
    try {
        scope = Scope::of(settings.params, settings.defines, m_scope.alignmentBytes);
    } catch (const Failure&) {
        return true; // the run will say what is wrong with this point
    }
    for (std::size_t i = 0; i < settings.constraints.size(); ++i)
        if (scope.number(settings.constraints[i], pointerTo("/constraints", i), "a constraint").real() == 0)
            return false;
    return true;
}

} // namespace clwb
