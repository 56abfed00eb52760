#include "core/studies/tune_space.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/wording.h"
#include "core/expr/evaluator.h"

#include <algorithm>
#include <bit>

namespace clwb {
namespace {

constexpr double mostInOrder = 64, mostListed = 4096;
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
    TuneSpace space;
    space.m_settings = {
        .params = experiment.params, .defines = experiment.defines, .constraints = experiment.constraints};
    space.m_alignmentBytes = alignmentBytes;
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
        std::vector<Expr>& distinct = space.m_axes.emplace_back(name, std::vector<Expr>()).second;
        std::set<Expr> seen;
        std::ranges::copy_if(values, std::back_inserter(distinct),
                             [&](const Expr& value) { return seen.insert(value).second; });
    }
    space.enumerate();
    if (space.m_size == 0)
        refuse("/constraints", "no combination of the values meets the constraints: loosen them");
    return space;
}

TuneSpace TuneSpace::ofLocalSizes(std::size_t step, const std::vector<std::uint64_t>& global) {
    TuneSpace space;
    space.m_step = step;
    std::vector<std::string> names;
    for (std::size_t d = 0; d < global.size(); ++d) {
        names.push_back(formatted("local_{}", "xyz"[d]));
        space.m_axes.emplace_back(names.back(), localSizesFor(global[d], d == 0 ? 4 : 1));
        space.m_settings.params.emplace_back(names.back(), "1");
    }
    space.m_settings.constraints = {formatted("{} <= {}", joined(names, " * "), largestGroup)};
    space.enumerate();
    return space;
}

bool TuneSpace::isRandom() const {
    return m_size > mostInOrder;
}

TuneValues TuneSpace::pointAt(const std::vector<std::size_t>& indices) const {
    TuneValues values;
    for (std::size_t a = 0; a < m_axes.size(); ++a)
        values.emplace_back(m_axes[a].first, m_axes[a].second[indices[a]]);
    return values;
}

bool TuneSpace::allows(const TuneValues& values) const {
    if (m_settings.constraints.empty())
        return true;
    Experiment settings = m_settings;
    applyValues(settings, values, std::nullopt);
    Scope scope;
    try {
        scope = Scope::of(settings.params, settings.defines, m_alignmentBytes);
    } catch (const Failure&) {
        return true; // the run will say what is wrong with this point
    }
    for (std::size_t i = 0; i < settings.constraints.size(); ++i)
        if (scope.number(settings.constraints[i], pointerTo("/constraints", i), "a constraint").real() == 0)
            return false;
    return true;
}

void TuneSpace::enumerate() {
    for (const auto& axis : m_axes)
        m_size *= static_cast<double>(axis.second.size());
    m_isListed = m_size <= mostListed;
    if (!m_isListed)
        return;
    for (auto point = static_cast<std::size_t>(m_size); point-- > 0;) {
        std::vector<std::size_t> indices(m_axes.size());
        for (std::size_t rest = point, a = m_axes.size(); a-- > 0; rest /= m_axes[a].second.size())
            indices[a] = rest % m_axes[a].second.size();
        if (TuneValues values = pointAt(indices); allows(values))
            m_left.push_back(std::move(values));
    }
    m_size = static_cast<double>(m_left.size());
    for (std::size_t i = 1; i < m_left.size() && isRandom(); ++i)
        std::swap(m_left[i], m_left[randomBits(0, i) % (i + 1)]);
}

std::optional<TuneValues> TuneSpace::next() {
    if (m_isListed) {
        if (m_left.empty())
            return std::nullopt;
        TuneValues values = std::move(m_left.back());
        m_left.pop_back();
        return values;
    }
    constexpr int mostMisses = 50'000;
    for (int misses = 0; misses < mostMisses; ++misses) {
        std::vector<std::size_t> indices;
        for (const auto& axis : m_axes)
            indices.push_back(randomBits(0, m_draws++) % axis.second.size());
        if (TuneValues values = pointAt(indices); !m_drawn.contains(indices) && allows(values)) {
            m_drawn.insert(indices);
            return values;
        }
    }
    return std::nullopt;
}

} // namespace clwb
