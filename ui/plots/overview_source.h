#pragma once

#include "core/report/overview.h"
#include "ui/results/diff_model.h"

namespace clwb::ui {

/// What the plots of a result share: where their data comes from, and where a click goes.
struct OverviewSource {
    Session& session;
    const DiffModel& model;
    std::function<Series()> series;
    std::function<void(std::uint64_t)> pick;
    std::function<std::optional<std::uint64_t>()> picked; ///< the scalar that is selected in the table
    std::function<std::optional<std::uint64_t>()> lane;   ///< of a vector type; nothing for all of them

    /// Of the result that is shown, in the chosen series and lane. Only the latest request is answered, and only with
    /// data.
    void fetch(OverviewRequest request, std::function<void(const Overview&)> done) const;
};

} // namespace clwb::ui
