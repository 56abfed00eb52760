#pragma once

#include "core/report/overview.h"
#include "ui/model/diff_model.h"

namespace clwb::ui {

/// What the plots of a result share: where their data comes from, and where a click goes.
struct OverviewSource {
    RunController& runs;
    const DiffModel& model;
    std::function<Series()> series;
    std::function<void(std::uint64_t)> pick;
    std::function<std::optional<std::uint64_t>()> picked; ///< the scalar that is selected in the table
    std::function<std::optional<std::uint64_t>()> lane;   ///< the chosen lane of a vector type; nothing for all

    /// Fetches an overview of the result that is shown, in the chosen series and lane. `done` is called only for the
    /// latest request, and only if there is data.
    void fetch(OverviewRequest request, std::function<void(const Overview&)> done) const;
};

} // namespace clwb::ui
