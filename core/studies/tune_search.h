#pragma once

#include "core/studies/regression_forest.h"
#include "core/studies/tune_space.h"

#include <set>

namespace clwb {

/// Chooses which point to try next. A small space is tried in order. In a larger one, it begins with random points, and
/// goes on with those that a model of the times so far finds promising.
class TuneSearch {
public:
    /// The space must outlive this object.
    explicit TuneSearch(const TuneSpace& space, std::uint64_t seed = 0);

    bool isGuided() const;

    /// Makes a point the next one, unless it has been tried.
    void suggest(const TuneIndices& point) { m_promising.push_back(point); }
    /// Nothing once every point has been returned or told.
    std::optional<TuneIndices> next();
    /// Takes a point's time, or nothing if it did not pass.
    void tell(const TuneIndices& point, std::optional<double> timeNs);

private:
    std::vector<float> featuresOf(const TuneIndices& point) const;
    std::set<TuneIndices> candidates();
    std::vector<double> sensitivitiesOf(const RegressionForest& model) const;
    double noveltyOf(const TuneIndices& point, const std::vector<double>& sensitivities) const;
    void findPromising();

    const TuneSpace& m_space;
    std::uint64_t m_seed;
    std::uint64_t m_draws = 0;
    std::size_t m_choices = 0; ///< that the model has made
    std::vector<std::vector<float>>
        m_positions;                      ///< of each axis's values: log2 of positive numbers, or else their rank
    std::vector<std::size_t> m_sizeAxes;  ///< those of positive numbers
    std::vector<TuneIndices> m_left;      ///< the last comes first; it may hold points that are taken
    std::vector<TuneIndices> m_promising; ///< likewise
    std::set<TuneIndices> m_taken;
    std::multimap<double, TuneIndices> m_timed; ///< by time, which is infinite for a point that did not pass
};

} // namespace clwb
