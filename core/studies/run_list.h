#pragma once

#include "core/studies/run_summary.h"
#include "core/studies/table.h"

namespace clwb {

struct LabelledRun {
    std::string label; ///< the device, or the file
    Report report;
    double seconds = 0;
    std::string device; ///< where several files run on every device
};

/// Runs that are shown together: one experiment on every device, or several experiments.
struct RunList {
    std::string subject; ///< what the labels are: "device" or "file"
    std::vector<LabelledRun> runs;
    std::string stage; ///< what is under way
    double fraction = 0;

    /// The first of the runs' statuses in the order of Status, except that `passed` needs all to have passed.
    Status status() const;
    Table table() const;
    std::string findings() const;
    std::string csv() const;
};

Json toJson(const RunList& list);

} // namespace clwb
