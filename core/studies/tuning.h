#pragma once

#include "core/studies/run_summary.h"
#include "core/studies/table.h"
#include "core/studies/tune_space.h"

namespace clwb {

struct TunePoint {
    TuneValues values;
    RunSummary run;
    bool isConfirmed = false; ///< it was verified again, and timed in turn with its rivals
    bool isUntuned = false;   ///< its values are those that the experiment has
    bool wasDropped = false;  ///< it was verified, and so clearly slower than the best that it was hardly timed
    bool isResumed = false;   ///< an earlier, unfinished sweep measured it
    double atSeconds = 0;     ///< how long the search had taken when it was measured
    std::string device;       ///< where it was measured
};

/// What a sweep has found so far.
struct Tuning {
    Status status = Status::Cancelled;
    std::vector<DeviceSummary> devices;
    std::vector<Diagnostic> diagnostics;
    Named<std::vector<Expr>> axes;
    std::optional<std::size_t> step; ///< the launch whose local size is swept
    double gridSize = 0;
    bool isGuided = false;
    bool comparesWithUntuned = false; ///< the experiment has no expectations, so the untuned results serve as such
    RunSummary untuned;
    std::vector<TunePoint> points;
    TuneValues
        bestAsCompiled; ///< the winner's values with their expressions evaluated; empty until the sweep has ended
    std::string stage;  ///< what is under way
    double fraction = 0;

    /// Indices of the points: the verified ones first, the confirmed before the rest, and the faster first.
    std::vector<std::size_t> ranking() const;
    /// Null until a point has passed.
    const TunePoint* best() const;
    /// For each axis, the share of the variance of the logarithms of the times that its value alone explains, from 0
    /// to 1.
    std::vector<double> influences() const;

    /// A row for each point, in the order of ranking().
    Table table() const;
    /// The best point against the untuned one, and what a reader must know of the sweep.
    std::string findings() const;
    std::string csv() const;
};

Json valuesJson(const TuneValues& values);
Json toJson(const Tuning& tuning);

} // namespace clwb
