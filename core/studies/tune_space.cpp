#include "core/studies/tune_space.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/wording.h"
#include "core/expr/evaluator.h"

#include <algorithm>
#include <bit>

namespace clwb {
namespace {

constexpr std::uint64_t largestGroup = 1024;

/// The powers of two among the divisors, or where those are few, a spread of all of them.
std::vector<Expr> localSizesFor(std::uint64_t global, std::uint64_t least) {
    constexpr std::size_t enough = 5, most = 10;
    std::vector<std::uint64_t> divisors, powers;
    for (std::uint64_t size = std::min(least, global); size <= std::min(global, largestGroup); ++size)
        if (global % size == 0)
            divisors.push_back(size);
    std::ranges::copy_if(divisors, std::back_inserter(powers),
                         [](std::uint64_t size) { return std::has_single_bit(size); });
    if (divisors.empty())
        return {"1"};
    const auto& chosen = powers.size() >= enough ? powers : divisors;
    std::vector<Expr> sizes;
    for (std::size_t count = std::min(chosen.size(), most), k = 0; k < count; ++k)
        sizes.push_back(std::to_string(chosen[chosen.size() - 1 - (count - 1 - k) * chosen.size() / count]));
    return sizes;
}

/// Goes through the values axis by axis, and turns back as soon as the constraints rule out what it has chosen.
class PointFinder {
public:
    PointFinder(const Named<std::vector<Expr>>& axes, TuneConstraints& constraints)
        : m_axes(axes), m_constraints(constraints), m_point(axes.size()) {}

    /// Adds points until it has found `wanted` more, and then returns false, as it does when it has run out of
    /// patience. With a seed, each axis begins at a random value.
    bool find(std::size_t wanted, std::optional<std::uint64_t> seed = {}, std::size_t level = 0) {
        m_wanted = level == 0 ? wanted : m_wanted;
        if (level == m_axes.size()) {
            if (!m_constraints.confirms(m_point))
                return (m_choicesLeft -= slowCheckCost) > 0;
            found.insert(m_point);
            return --m_wanted > 0;
        }
        const std::size_t axis = m_constraints.order()[level], count = m_axes[axis].second.size();
        const std::size_t first = seed ? randomBits(*seed, level) % count : 0;
        for (std::size_t k = 0; k < count; ++k) {
            m_point[axis] = (first + k) % count;
            if (--m_choicesLeft < 0 || (m_constraints.choose(level, m_point[axis]) && !find(wanted, seed, level + 1)))
                return false;
        }
        return true;
    }

    bool hasPatience() const { return m_choicesLeft > 0; }

    std::set<TuneIndices> found;

private:
    static constexpr std::int64_t slowCheckCost = 50;

    const Named<std::vector<Expr>>& m_axes;
    TuneConstraints& m_constraints;
    TuneIndices m_point;
    std::size_t m_wanted = 0;
    std::int64_t m_choicesLeft = 12'000'000; ///< a few seconds, and enough for a grid of 10^7 that nothing prunes
};

} // namespace

std::string valuesText(const TuneValues& values) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : values)
        parts.push_back(name + "=" + value);
    return joined(parts);
}

void applyValues(Experiment& experiment, const TuneValues& values, std::optional<std::size_t> step) {
    if (!step) {
        for (const auto& [name, value] : values)
            experiment.set(name, value);
        return;
    }
    LaunchStep* launch = *step < experiment.steps.size() ? experiment.steps[*step].as<LaunchStep>() : nullptr;
    if (!launch || launch->global.size() != values.size())
        refuse("/steps", "the launch that was tuned is no longer there: tune again");
    launch->local.clear();
    for (const auto& value : values)
        launch->local.push_back(value.second);
}

TuneSpace TuneSpace::ofSettings(const Experiment& experiment, std::uint64_t alignmentBytes) {
    Named<std::vector<Expr>> axes;
    std::vector<std::string> known;
    for (const Named<Expr>* list : {&experiment.params, &experiment.defines})
        for (const auto& entry : *list)
            known.push_back(entry.first);
    for (const auto& [name, values] : experiment.tune) {
        if (std::ranges::count(known, name) == 0)
            refuse(pointerTo("/tune", name),
                   formatted("there is no param or define {} to tune: {}", inQuotes(name),
                             known.empty() ? "add it to the defines" : choiceHint(name, known)));
        if (values.empty())
            refuse(pointerTo("/tune", name), formatted("{} has no value to try: list one or more", name));
        std::vector<Expr>& distinct = axes.emplace_back(name, std::vector<Expr>()).second;
        std::set<Expr> seen;
        std::ranges::copy_if(values, std::back_inserter(distinct),
                             [&](const Expr& value) { return seen.insert(value).second; });
    }
    return {{.params = experiment.params, .defines = experiment.defines, .constraints = experiment.constraints},
            std::move(axes),
            alignmentBytes};
}

TuneSpace TuneSpace::ofLocalSizes(std::size_t step, const std::vector<std::uint64_t>& global) {
    Experiment settings;
    Named<std::vector<Expr>> axes;
    std::vector<std::string> names;
    for (std::size_t d = 0; d < global.size(); ++d) {
        names.push_back(formatted("local_{}", "xyz"[d]));
        axes.emplace_back(names.back(), localSizesFor(global[d], d == 0 ? 4 : 1));
        settings.params.emplace_back(names.back(), "1");
    }
    settings.constraints = {formatted("{} <= {}", joined(names, " * "), largestGroup)};
    TuneSpace space(settings, std::move(axes), 1);
    space.m_step = step;
    return space;
}

TuneSpace::TuneSpace(const Experiment& settings, Named<std::vector<Expr>> axes, std::uint64_t alignmentBytes)
    : m_axes(std::move(axes)), m_constraints(settings, m_axes, alignmentBytes) {
    constexpr std::size_t mostListed = 50'000, sampled = 10'000;
    PointFinder all(m_axes, m_constraints), sample(m_axes, m_constraints);
    const bool isComplete = all.find(mostListed);
    for (std::uint64_t seed = 0; !isComplete && seed < sampled && sample.hasPatience(); ++seed)
        sample.find(1, seed);
    // The first points in the grid's order are no fair sample, so they count only where points are hard to find.
    if (sample.found.size() < sampled / 10)
        sample.found.merge(all.found);
    m_points.assign(sample.found.begin(), sample.found.end());
    if (m_points.empty())
        refuse("/constraints", isComplete ? "no combination of the values meets the constraints: loosen them"
                                          : "no combination that meets the constraints was found among millions: list "
                                            "fewer values, or write constraints that each name fewer of them");
    for (const auto& axis : m_axes)
        m_size *= static_cast<double>(axis.second.size());
    if (isComplete)
        m_size = static_cast<double>(m_points.size());
}

TuneValues TuneSpace::valuesAt(const TuneIndices& point) const {
    TuneValues values;
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
        values.emplace_back(m_axes[axis].first, m_axes[axis].second[point[axis]]);
    return values;
}

std::optional<TuneIndices> TuneSpace::find(const TuneValues& values) const {
    TuneIndices point;
    for (const auto& [name, choices] : m_axes) {
        const Expr* value = findNamed(values, name);
        const auto found = value ? std::ranges::find(choices, *value) : choices.end();
        if (found == choices.end())
            return std::nullopt;
        point.push_back(static_cast<std::size_t>(found - choices.begin()));
    }
    return values.size() == m_axes.size() && allows(point) ? std::optional(point) : std::nullopt;
}

} // namespace clwb
