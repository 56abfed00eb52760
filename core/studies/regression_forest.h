#pragma once

#include <cstdint>
#include <vector>

namespace clwb {

/// Guesses a number from some features, by the mean of randomised decision trees. How far the trees disagree tells how
/// unsure the guess is.
class RegressionForest {
public:
    struct Example {
        std::vector<float> features;
        double value = 0;
    };

    struct Guess {
        double mean = 0;
        double deviation = 0;
    };

    /// There must be an example, and all must have as many features.
    RegressionForest(const std::vector<Example>& examples, std::uint64_t seed);

    Guess guess(const std::vector<float>& features) const;

private:
    struct Node {
        std::uint32_t feature = 0;
        float threshold = 0;
        std::uint32_t below = 0; ///< the index of the first of two children; 0 for a leaf
        double value = 0;
    };

    void grow(std::size_t node, std::vector<const Example*>::iterator first, std::vector<const Example*>::iterator end);

    std::vector<Node> m_nodes; ///< the first are the trees' roots
    std::uint64_t m_seed;
    std::uint64_t m_draws = 0;
};

} // namespace clwb
