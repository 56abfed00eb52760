#pragma once

#include "core/model/experiment.h"

#include <set>

namespace clwb {

/// One value for each thing that is swept.
using TuneValues = Named<Expr>;

/// "TILE=16, WORK=4"
std::string valuesText(const TuneValues& values);

/// The points that a sweep may try, and what each does to the experiment.
class TuneSpace {
public:
    /// From the experiment's `tune` and `constraints`. Throws a Failure that points at the first fault.
    static TuneSpace ofSettings(const Experiment& experiment, std::uint64_t alignmentBytes);
    /// The local sizes that divide the global size of one launch.
    static TuneSpace ofLocalSizes(std::size_t step, const std::vector<std::uint64_t>& global);

    const Named<std::vector<Expr>>& axes() const { return m_axes; }
    /// The launch whose local size is swept, if that is what is swept.
    std::optional<std::size_t> step() const { return m_step; }
    /// The number of points that meet the constraints; for a huge grid, of all its points.
    double size() const { return m_size; }
    /// Whether the points come in a random order, so that any first few are a fair sample.
    bool isRandom() const;
    /// The next point that meets the constraints, or nothing once all have been returned.
    std::optional<TuneValues> next();

private:
    void enumerate();
    TuneValues pointAt(const std::vector<std::size_t>& indices) const;
    bool allows(const TuneValues& values) const;

    Experiment m_settings; ///< the params, the defines and the constraints
    std::uint64_t m_alignmentBytes = 1;
    Named<std::vector<Expr>> m_axes;
    std::optional<std::size_t> m_step;
    double m_size = 1;
    bool m_isListed = false;
    std::vector<TuneValues> m_left; ///< the points still to try, in reverse order
    std::set<std::vector<std::size_t>> m_drawn;
    std::uint64_t m_draws = 0;
};

/// Sets the params and defines, or else the local size of launch `step`. Throws a Failure if they are gone.
void applyValues(Experiment& experiment, const TuneValues& values, std::optional<std::size_t> step);

} // namespace clwb
