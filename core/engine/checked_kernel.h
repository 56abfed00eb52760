#pragma once

#include "core/engine/builder.h"
#include "core/engine/execution.h"
#include "core/engine/sanitized_launch.h"

namespace clwb {

/// The work-items whose first finding of one class was at one site.
struct SiteFinding {
    device_layout::Finding lowest; ///< of the item with the lowest id
    std::uint64_t items = 0;
    bool isLogged = true; ///< if the log was full, `lowest` has no object and no value
};

struct CheckedLaunch {
    Event event; ///< which has ended
    std::int64_t durationNs = 0;
    std::vector<SiteFinding> findings;

    bool has(device_layout::FindingClass findingClass) const;
    /// Whether a trace of this launch would lack accesses, or have barriers that do not match.
    bool spoilsTrace() const;
};

/// Which groups write a trace, and where to.
struct TraceRequest {
    TraceExtent extent;
    bool otherGroupsRun = false;
    Memory memory;
};

/// One build of an instrumented kernel, with the hidden buffers of device_layout.h. The constructor and both calls
/// throw a `no_sanitizer` Failure if the kernel does not build, or if the device has no room for it.
class CheckedKernel {
public:
    enum class Mode { Checks, ChecksAndTrace };

    /// `options` are the user's.
    CheckedKernel(Builder& builder, const InstrumentedKernel& kernel, const std::string& options, Mode mode,
                  const ProgressSink& progress);

    /// The most work-items that a group can have.
    std::uint64_t largestGroup(const Device& device) const;
    /// Launches on the step's queue, and waits for the end.
    CheckedLaunch launch(const SanitizedLaunch& launch, Execution& execution, const TraceRequest* trace = nullptr);

private:
    void checkRoom(const SanitizedLaunch& launch) const;
    Event enqueue(const SanitizedLaunch& launch, const Queue& queue) const;
    std::vector<SiteFinding> readFindings(const Queue& queue) const;

    Program m_program;
    cl::Kernel m_kernel;
    cl::Kernel m_withoutArguments; ///< to ask for limits
    Memory m_tallies;
    Memory m_log;
};

} // namespace clwb
