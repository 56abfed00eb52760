#pragma once

#include "core/expr/evaluator.h"
#include "core/model/experiment.h"

#include <cmath>

namespace clwb {

/// For each axis of a sweep, the index of one of its values.
using TuneIndices = std::vector<std::size_t>;

/// An experiment's constraints, ready to rule out every point that begins with some values.
class TuneConstraints {
public:
    /// `settings` gives the params, the defines and the constraints.
    TuneConstraints(Experiment settings, Named<std::vector<Expr>> axes, std::uint64_t alignmentBytes);

    /// The axes in an order that lets constraints be decided early.
    const std::vector<std::size_t>& order() const { return m_order; }

    /// Chooses the value of the axis order()[level]; those before it keep the values that they were given last. False
    /// if no point that begins so meets the constraints.
    bool choose(std::size_t level, std::size_t index);
    /// For a point whose values have all been chosen, with true as each answer. Throws a Failure for a faulty
    /// constraint.
    bool confirms(const TuneIndices& point) const { return !m_isInDoubt || allows(point); }

    /// The slow way, for any point. Throws a Failure for a faulty constraint.
    bool allows(const TuneIndices& point) const;

private:
    struct Range {
        double low = -HUGE_VAL;
        double high = HUGE_VAL;
    };

    /// A part of a constraint, in which only axes are named.
    struct Term {
        Expression expression;
        std::size_t lastLevel = 0; ///< of the axes that it names
        std::vector<Term> operands;
    };

    std::optional<Expression> inTermsOfAxes(Expression expression, int& budget) const;
    void chooseOrder(const std::vector<Expression>& conditions);
    Term termOf(const Expression& expression) const;
    Range rangeOf(const Term& term, std::size_t level) const;

    Experiment m_settings;
    Named<std::vector<Expr>> m_axes;
    std::vector<std::vector<Number>> m_numbers; ///< for each axis; empty unless all its values are plain numbers
    std::vector<std::size_t> m_order;
    std::vector<Term> m_conditions; ///< the constraints, split at &&
    Scope m_scope;
    mutable bool m_isInDoubt = false; ///< some condition could not be decided here
};

} // namespace clwb
