#pragma once

#include "core/host/reference.h"
#include "core/opencl/program.h"
#include "core/opencl/queue.h"
#include "core/plan/check_plan.h"
#include "core/plan/step_walk.h"

namespace clwb {

/// A launch step, ready for its arguments.
struct Launch {
    cl::Kernel kernel;
    WorkSize size;
    /// The pass that it is set up for, which its offset and its scheduled arguments follow: see Execution.
    StepVisit visit;
};

/// An experiment that has passed every check, before any memory is allocated.
struct Setup {
    Context context;
    std::vector<Device> devices;
    std::vector<QueueReport> queues;
    Plan plan;
    Schedule schedule;
    CheckPlan checks;
    std::vector<Launch> launches;             ///< for each step; empty for the other kinds
    std::vector<std::uint64_t> guardElements; ///< for each buffer
    std::optional<Reference> reference;
    bool isSimulated = false;
    std::uint64_t reclaimableBytes = 0; ///< host memory that the previous run holds, and this one reuses or frees

    std::uint64_t bytesWithGuard(std::size_t root) const;
    /// Whether launches alone touch this root, as a whole, and only to write it. Nothing then needs its poison after
    /// the upload, or between timing passes.
    bool isPureOutput(std::size_t root) const;
    /// Whether a transfer of this root, or of a part of it, needs its host array in pinned memory.
    bool isPinned(std::size_t root) const;
    /// Whether a buffer that owns memory needs a host array apart from its initial values.
    bool needsHostArray(std::size_t root) const;
};

/// Holds the plan against the devices' and the kernels' limits, which drivers report vaguely or not at all, and fills
/// in the launches and the guards. Throws a Failure that gives the rule and valid values.
void checkLimits(Setup& setup, const Program& program);

/// The message for a sub-buffer that does not start where the context needs it to, if this is one.
std::optional<Diagnostic> misalignment(const Plan& plan, const PlannedBuffer& buffer);

} // namespace clwb
