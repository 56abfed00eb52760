#include "core/studies/tune_search.h"

#include "core/base/hash.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clwb {

TuneSearch::TuneSearch(const TuneSpace& space, std::uint64_t seed)
    : m_space(space), m_seed(seed), m_left(space.points().rbegin(), space.points().rend()) {
    for (std::size_t i = 1; i < m_left.size() && isGuided(); ++i)
        std::swap(m_left[i], m_left[randomBits(seed, m_draws++) % (i + 1)]);
    for (const auto& [name, values] : space.axes()) {
        std::vector<float> logarithms, ranks;
        for (const Expr& value : values) {
            if (const auto number = Number::fromText(value);
                number && number->real() > 0 && std::isfinite(number->real()))
                logarithms.push_back(static_cast<float>(std::log2(number->real())));
            ranks.push_back(static_cast<float>(ranks.size()));
        }
        if (logarithms.size() == values.size() && values.size() > 1)
            m_sizeAxes.push_back(m_positions.size());
        m_positions.push_back(logarithms.size() == values.size() ? logarithms : ranks);
    }
}

bool TuneSearch::isGuided() const {
    constexpr double mostInOrder = 64;
    return m_space.size() > mostInOrder;
}

/// A kernel's speed often follows the product of two sizes, such as the items in a group, or their ratio.
std::vector<float> TuneSearch::featuresOf(const TuneIndices& point) const {
    constexpr std::size_t mostPaired = 12;
    std::vector<float> features;
    for (std::size_t axis = 0; axis < point.size(); ++axis)
        features.push_back(m_positions[axis][point[axis]]);
    for (std::size_t i = 0; i < std::min(mostPaired, m_sizeAxes.size()); ++i)
        for (std::size_t j = 0; j < i; ++j)
            for (const float sign : {1.0F, -1.0F})
                features.push_back(features[m_sizeAxes[i]] + sign * features[m_sizeAxes[j]]);
    return features;
}

/// Random points, and those that differ from one of the fastest in one value, or from the best in two.
std::set<TuneIndices> TuneSearch::candidates() {
    constexpr std::size_t drawn = 1500, leaders = 4, mostValues = 24;
    std::erase_if(m_left, [this](const TuneIndices& point) { return m_taken.contains(point); });
    std::set<TuneIndices> found;
    for (std::size_t k = 0; k < std::min(drawn, m_left.size()); ++k)
        found.insert(m_left[m_left.size() <= drawn ? k : randomBits(m_seed, m_draws++) % m_left.size()]);
    auto leader = m_timed.begin();
    for (std::size_t rank = 0; m_left.size() > drawn && rank < leaders && leader != m_timed.end(); ++rank, ++leader) {
        for (std::size_t axis = 0; axis < m_positions.size(); ++axis) {
            TuneIndices point = leader->second;
            const std::size_t own = point[axis], end = std::min(m_positions[axis].size(), own + mostValues / 2);
            for (point[axis] = own - std::min(own, mostValues / 2); point[axis] < end; ++point[axis])
                if (!m_taken.contains(point) && !found.contains(point) && m_space.allows(point))
                    found.insert(point);
        }
    }
    for (std::size_t k = 0; m_left.size() > drawn && k < drawn / 5; ++k) {
        TuneIndices point = m_timed.begin()->second;
        for (int change = 0; change < 2; ++change) {
            const std::size_t axis = randomBits(m_seed, m_draws++) % point.size();
            point[axis] = randomBits(m_seed, m_draws++) % m_positions[axis].size();
        }
        if (!m_taken.contains(point) && !found.contains(point) && m_space.allows(point))
            found.insert(point);
    }
    return found;
}

/// For each axis, how much the model's guess changes if only that value does, around the fastest points.
std::vector<double> TuneSearch::sensitivitiesOf(const RegressionForest& model) const {
    constexpr std::size_t mostLeaders = 8, mostValues = 8;
    const std::size_t leaders = std::min(mostLeaders, m_timed.size());
    std::vector<double> sensitivities(m_positions.size());
    auto leader = m_timed.begin();
    for (std::size_t rank = 0; rank < leaders; ++rank, ++leader) {
        const double own = model.guess(featuresOf(leader->second)).mean;
        for (std::size_t axis = 0; axis < m_positions.size(); ++axis) {
            TuneIndices point = leader->second;
            const std::size_t values = std::min(mostValues, m_positions[axis].size());
            for (std::size_t k = 0; k < values && values > 1; ++k) {
                point[axis] = k * m_positions[axis].size() / values;
                sensitivities[axis] +=
                    std::abs(model.guess(featuresOf(point)).mean - own) / static_cast<double>((values - 1) * leaders);
            }
        }
    }
    return sensitivities;
}

/// How far the point is from the nearest that has been timed, counting each differing value by its axis's sensitivity.
double TuneSearch::noveltyOf(const TuneIndices& point, const std::vector<double>& sensitivities) const {
    double nearest = HUGE_VAL;
    for (const auto& [timeNs, other] : m_timed) {
        double distance = 0;
        for (std::size_t axis = 0; axis < point.size(); ++axis)
            distance += point[axis] != other[axis] ? sensitivities[axis] : 0;
        nearest = std::min(nearest, distance);
    }
    return nearest;
}

/// The model learns each point's speed as a share of the best, so that it spends nothing on telling slow from slower.
void TuneSearch::findPromising() {
    std::vector<RegressionForest::Example> examples;
    for (const auto& [timeNs, point] : m_timed)
        examples.push_back({featuresOf(point), m_timed.begin()->first / timeNs});
    const RegressionForest model(examples, randomBits(m_seed, m_draws++));
    const std::vector<double> sensitivities = sensitivitiesOf(model);
    // Some choices trust the guess, and others go where it is unsure or nothing has been tried. A compiler can make one
    // pair of values far faster than its neighbours, which no model foresees. So every third choice changes up to two
    // values of the best point, to what is least like the points so far.
    constexpr std::array curiosities{0.25, 0.5, 1.0, 2.0};
    const double curiosity = curiosities[m_choices % curiosities.size()];
    const bool variesTheBest = m_choices++ % 3 == 0;
    std::vector<std::pair<double, TuneIndices>> rated;
    for (const TuneIndices& point : candidates()) {
        const auto changes = std::inner_product(point.begin(), point.end(), m_timed.begin()->second.begin(), 0,
                                                std::plus(), std::not_equal_to());
        if (variesTheBest && changes > 2)
            continue;
        const RegressionForest::Guess guess = model.guess(featuresOf(point));
        const double novelty = noveltyOf(point, sensitivities);
        rated.emplace_back(
            variesTheBest ? novelty + 0.3 * guess.mean : guess.mean + curiosity * (guess.deviation + novelty), point);
    }
    // One more point changes a large model little, so it then serves for several.
    std::ranges::sort(rated);
    for (std::size_t k = rated.size() - std::min(rated.size(), 1 + m_timed.size() / 100); k < rated.size(); ++k)
        m_promising.push_back(rated[k].second);
}

std::optional<TuneIndices> TuneSearch::next() {
    const std::size_t randomPoints = 8 + 2 * m_positions.size();
    const bool hasModel = isGuided() && m_timed.size() >= randomPoints && std::isfinite(m_timed.begin()->first);
    for (int tries = 0; hasModel && m_promising.empty() && tries < 2; ++tries) // the best may have no neighbour left
        findPromising();
    for (std::vector<TuneIndices>* list : {&m_promising, &m_left}) {
        while (!list->empty()) {
            TuneIndices point = std::move(list->back());
            list->pop_back();
            if (m_taken.insert(point).second)
                return point;
        }
    }
    return std::nullopt;
}

void TuneSearch::tell(const TuneIndices& point, std::optional<double> timeNs) {
    m_taken.insert(point);
    m_timed.emplace(timeNs.value_or(HUGE_VAL), point);
}

} // namespace clwb
