#pragma once

#include "core/plan/binding.h"

namespace clwb {

struct ScheduledStep {
    std::vector<BoundArgument> arguments;
    std::vector<Access> accesses;
    std::vector<std::size_t> waits; ///< earlier steps whose events it waits on
    bool undefined = false;         ///< it sees data that OpenCL leaves undefined
};

/// Who waits for whom, and what the steps leave undefined.
struct Schedule {
    std::vector<ScheduledStep> steps;
    std::vector<bool> undefinedAtEnd; ///< for each buffer
    std::vector<Diagnostic> warnings;

    /// Whether a step may write any of this buffer's memory, on the host or else on the device.
    bool writes(const Plan& plan, std::size_t buffer, bool onHost) const;
};

/// Binds the launches and derives the waits. `outOfOrder` tells for each queue how it really runs. Throws a Failure.
Schedule makeSchedule(const Plan& plan, const std::vector<KernelSignature>& kernels,
                      const std::vector<bool>& outOfOrder);

} // namespace clwb
