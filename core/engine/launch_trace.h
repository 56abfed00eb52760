#pragma once

#include "core/engine/checked_kernel.h"
#include "core/engine/saved_buffers.h"
#include "core/trace/trace.h"

namespace clwb {

/// Traces a launch ahead of time: it saves the buffers that the launch may write, and puts them back after each
/// traced launch. The constructor and the calls throw as CheckedKernel does. No command may be running.
class LaunchTracer {
public:
    struct Traced {
        Trace trace;
        CheckedLaunch outcome;
        HostArray memory; ///< holds the trace's events
    };

    LaunchTracer(const SanitizedLaunch& launch, CheckedKernel& kernel, Execution& execution);

    /// What a trace of all groups would take of the budget, going by a few of them. Saving and restoring count too.
    std::uint64_t wholeCost() const;
    /// Traces as many groups as fit this many events.
    Traced recordWithin(std::uint64_t budget);

private:
    Traced record(TraceExtent extent);

    const SanitizedLaunch& m_launch;
    CheckedKernel& m_kernel;
    Execution& m_execution;
    SavedBuffers m_saved;
    std::uint64_t m_longestItem = 0; ///< the most events that an item was seen to have
};

/// For each object. A global allocation is numbered by the first object that lies in it, and any other by its own
/// object.
std::vector<Placement> placementsOf(const SanitizedLaunch& launch);

/// False if the launch can have neither a race nor a read of unwritten local memory.
bool needsTrace(const SanitizedLaunch& launch);

} // namespace clwb
