#pragma once

#include "core/model/experiment.h"

namespace clwb {

/// What the experiment's queues come to on a machine's devices.
struct QueueChoice {
    std::vector<std::size_t> devices; ///< the distinct ones, as indices into the machine's
    std::vector<QueueReport> queues;  ///< whose `device` is an index into `devices`
    std::vector<Diagnostic> diagnostics;
};

/// `device` replaces the first queue's unless it is empty. Throws a Failure.
QueueChoice chooseQueues(const Experiment& experiment, const std::vector<DeviceSummary>& machine,
                         const std::string& device);

} // namespace clwb
