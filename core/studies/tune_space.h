#pragma once

#include "core/model/experiment.h"
#include "core/studies/tune_constraints.h"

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
    /// The points that meet the constraints, in the grid's order. Of a huge number of them, it is a random sample.
    const std::vector<TuneIndices>& points() const { return m_points; }
    bool allows(const TuneIndices& point) const { return m_constraints.allows(point); }

    TuneValues valuesAt(const TuneIndices& point) const;
    /// Nothing unless the values are those of a point that meets the constraints.
    std::optional<TuneIndices> find(const TuneValues& values) const;

private:
    TuneSpace(const Experiment& settings, Named<std::vector<Expr>> axes, std::uint64_t alignmentBytes);

    Named<std::vector<Expr>> m_axes;
    TuneConstraints m_constraints;
    std::optional<std::size_t> m_step;
    double m_size = 1;
    std::vector<TuneIndices> m_points;
};

/// Sets the params and defines, or else the local size of launch `step`. Throws a Failure if they are gone.
void applyValues(Experiment& experiment, const TuneValues& values, std::optional<std::size_t> step);

} // namespace clwb
