#pragma once

#include "core/studies/run_summary.h"
#include "core/studies/table.h"
#include "core/studies/tune_space.h"

namespace clwb {

struct TunePoint {
    TuneValues values;
    RunSummary run;
    bool isConfirmed = false; ///< it was verified and measured a second time, at length
    bool isUntuned = false;   ///< its values are those that the experiment has
};

/// What a sweep has found so far.
struct Tuning {
    Status status = Status::Cancelled;
    std::vector<DeviceSummary> devices;
    std::vector<Diagnostic> diagnostics;
    Named<std::vector<Expr>> axes;
    std::optional<std::size_t> step; ///< the launch whose local size is swept
    double gridSize = 0;
    bool isRandom = false;
    bool comparesWithUntuned = false; ///< the experiment has no expectations, so the untuned results serve as such
    RunSummary untuned;
    std::vector<TunePoint> points;
    std::string stage; ///< what is under way
    double fraction = 0;

    /// Indices of the points: the verified ones first, the confirmed before the rest, and the faster first.
    std::vector<std::size_t> ranking() const;
    /// Null until a point has passed.
    const TunePoint* best() const;
    /// A row for each point, in the order of ranking().
    Table table() const;
    /// The best point against the untuned one, and what a reader must know of the sweep.
    std::string findings() const;
    std::string csv() const;
};

Json toJson(const Tuning& tuning);

} // namespace clwb
