#pragma once

#include "core/report/overview.h"
#include "ui/model/diff_model.h"

namespace clwb::ui {

/// What the plots of a result share: where their data comes from, and where a click goes.
struct OverviewSource {
    RunController& runs;
    const DiffModel& model;
    std::function<Series()> series;
    std::function<void(std::size_t, std::uint64_t)> pick; ///< selects a scalar of one of Report::arrays()
    std::function<std::optional<std::uint64_t>()> picked; ///< the scalar that is selected in the table
    std::function<std::optional<std::uint64_t>()> lane;   ///< the chosen lane of a vector type; nothing for all
    std::function<std::uint64_t()> snapshot;              ///< the chosen one of a loop's snapshots, from 0
    std::function<std::uint64_t()> slice;                 ///< the chosen slice of a volume

    /// The first scalar of the chosen snapshot, and how many it has. A result without snapshots is one.
    std::pair<std::uint64_t, std::uint64_t> shownScalars() const;

    /// Fetches an overview of the result that is shown, in the chosen series and lane. `done` is called only for the
    /// latest request, and only if there is data.
    void fetch(OverviewRequest request, std::function<void(const Overview&)> done) const;
    /// Likewise for several requests, which are taken as they are.
    void fetchAll(const std::vector<OverviewRequest>& requests,
                  std::function<void(const std::vector<Overview>&)> done) const;
};

} // namespace clwb::ui
