#pragma once

#include "core/model/data_file.h"
#include "core/model/sources.h"

namespace clwb {

/// All that a build or a run needs: contents, never paths.
struct Job {
    Experiment experiment;
    Sources sources;
    std::string device;                 ///< replaces the first queue's, unless empty
    std::optional<std::size_t> samples; ///< timing passes; nothing for as many as fit a short time
    std::vector<DataFile> data;         ///< a check needs none
    bool coldCache = false;             ///< empty the device's caches before each timing pass
    bool briefTiming = false;   ///< stop sampling as soon as the median is stable, as a sweep's first round does
    bool sanitize = false;      ///< run under Oclgrind; the runner must not have loaded the drivers yet
    bool keepsBuffers = false;  ///< leave large buffers on the device, for the next run
    bool reusesBuffers = false; ///< use the kept ones, if their data and expectations are those of this job
    std::optional<std::int64_t> giveUpNs; ///< stop timing early if the launches of a pass keep taking longer
};

} // namespace clwb
