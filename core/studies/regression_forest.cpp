#include "core/studies/regression_forest.h"

#include "core/base/hash.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace clwb {
namespace {

constexpr std::size_t treeCount = 32;

} // namespace

RegressionForest::RegressionForest(const std::vector<Example>& examples, std::uint64_t seed)
    : m_nodes(treeCount), m_seed(seed) {
    std::vector<const Example*> all;
    std::ranges::transform(examples, std::back_inserter(all), [](const Example& example) { return &example; });
    for (std::size_t tree = 0; tree < treeCount; ++tree)
        grow(tree, all.begin(), all.end());
}

/// It tries some random features, each at a random threshold, and takes the split that leaves the least variance.
void RegressionForest::grow(std::size_t node, std::vector<const Example*>::iterator first,
                            std::vector<const Example*>::iterator end) {
    const std::span examples(first, end);
    const auto count = static_cast<double>(examples.size());
    double sum = 0;
    for (const Example* example : examples)
        sum += example->value;
    Node best{.value = sum / count};
    double bestGain = 1e-12;
    const std::size_t features = examples.front()->features.size();
    for (std::size_t tries = examples.size() > 1 ? features / 3 + 2 : 0; tries > 0; --tries) {
        const auto feature = static_cast<std::uint32_t>(randomBits(m_seed, m_draws++) % features);
        const auto [low, high] =
            std::ranges::minmax(examples, {}, [=](const Example* example) { return example->features[feature]; });
        const float share = static_cast<float>(randomBits(m_seed, m_draws++) % 1000 + 1) / 1002;
        const float threshold = std::lerp(low->features[feature], high->features[feature], share);
        double sumBelow = 0, below = 0;
        for (const Example* example : examples) {
            sumBelow += example->features[feature] < threshold ? example->value : 0;
            below += example->features[feature] < threshold ? 1 : 0;
        }
        if (below == 0 || below == count)
            continue;
        const double gap = sumBelow / below - (sum - sumBelow) / (count - below);
        if (const double gain = gap * gap * below * (count - below); gain > bestGain) {
            bestGain = gain;
            best = {feature, threshold, static_cast<std::uint32_t>(m_nodes.size()), best.value};
        }
    }
    m_nodes[node] = best;
    if (best.below == 0)
        return;
    m_nodes.resize(m_nodes.size() + 2);
    const auto middle = std::partition(
        first, end, [&](const Example* example) { return example->features[best.feature] < best.threshold; });
    grow(best.below, first, middle);
    grow(best.below + 1, middle, end);
}

RegressionForest::Guess RegressionForest::guess(const std::vector<float>& features) const {
    double sum = 0, squares = 0;
    for (std::size_t tree = 0; tree < treeCount; ++tree) {
        const Node* node = &m_nodes[tree];
        while (node->below != 0)
            node = &m_nodes[node->below + (features[node->feature] < node->threshold ? 0 : 1)];
        sum += node->value;
        squares += node->value * node->value;
    }
    const double mean = sum / treeCount;
    return {mean, std::sqrt(std::max(0.0, squares / treeCount - mean * mean))};
}

} // namespace clwb
