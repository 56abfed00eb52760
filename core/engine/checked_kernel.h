#pragma once

#include "core/engine/builder.h"
#include "core/engine/execution.h"
#include "core/engine/sanitized_launch.h"
#include "core/instrument/recording_layout.h"

namespace clwb {

/// The work-items whose first finding of one class was at one site.
struct SiteFinding {
    device_layout::Finding lowest; ///< of the item with the lowest id
    std::uint64_t items = 0;
    bool isLogged = true; ///< if the log was full, `lowest` has no object and no value
};

/// The work-items of one launch that wrote the watched bytes.
struct WatchedWrites {
    std::uint64_t items = 0;
    std::uint64_t lastItem = 0;        ///< the linear global id of the last to write in the group that ended last
    std::uint64_t itemsWithFaults = 0; ///< whether or not they wrote: see LastWrite
};

struct CheckedLaunch {
    Event event; ///< which has ended
    std::int64_t durationNs = 0;
    std::vector<SiteFinding> findings; ///< for Purpose::Sanitize
    WatchedWrites watched;             ///< for Purpose::Record, without the trace

    bool has(device_layout::FindingClass findingClass) const;
    /// Whether a trace of this launch would lack accesses, or have barriers that do not match.
    bool spoilsTrace() const;
};

/// Which groups write a trace, and where to.
struct TraceRequest {
    TraceExtent extent;
    std::uint64_t itemsPerGroup = 0; ///< that have a slice
    HostArray memory;                ///< zeroed, with room for all slices
};

/// One build of an instrumented kernel, with the hidden buffers of device_layout.h. The constructor and the launches
/// throw a `no_sanitizer` Failure if the kernel does not build, or if the device has no room for it.
class CheckedKernel {
public:
    enum class Mode { Checks, ChecksAndTrace };

    /// `options` are the user's.
    CheckedKernel(Builder& builder, const InstrumentedKernel& kernel, const std::string& options, Mode mode,
                  const ProgressSink& progress);

    /// Gives a launch that has no local size a realistic one, since a trace needs to know the groups. False if it had
    /// one.
    bool chooseLocalSize(Setup& setup, std::size_t step, const InstrumentedKernel& kernel) const;

    /// The local size that the driver gives a launch without one. Only for Purpose::Record. No work-item does anything.
    std::vector<std::uint64_t> askForLocalSize(const SanitizedLaunch& launch, Execution& execution,
                                               const std::vector<std::uint64_t>& recorderSetup);

    // These launch on the step's queue, and wait for the end. `recorderSetup` is for Purpose::Record.
    CheckedLaunch launch(const SanitizedLaunch& launch, Execution& execution,
                         const std::vector<std::uint64_t>& recorderSetup = {});
    /// Runs the request's groups, and the others only if a group may wait for them.
    CheckedLaunch launchInto(const SanitizedLaunch& launch, Execution& execution, const TraceRequest& trace,
                             const std::vector<std::uint64_t>& recorderSetup = {});

private:
    CheckedLaunch run(const SanitizedLaunch& launch, Execution& execution, std::vector<std::uint64_t> setup,
                      const Memory* trace);
    void checkRoom(const SanitizedLaunch& launch) const;
    Event enqueue(const SanitizedLaunch& launch, const Queue& queue) const;
    std::vector<SiteFinding> readFindings(const Queue& queue) const;
    WatchedWrites readWriters(const Queue& queue) const;

    Program m_program;
    cl::Kernel m_kernel;
    cl::Kernel m_withoutArguments; ///< to ask for limits
    Memory m_tallies;
    Memory m_log;
};

/// The one of `kernels` that a launch step needs. Throws a Failure if it is missing.
const InstrumentedKernel& instrumentedKernelOf(const PlannedStep& step, const std::vector<InstrumentedKernel>& kernels,
                                               Purpose purpose);
/// Whether the kernel has a place that may write memory unseen.
bool mayWriteUntraced(const InstrumentedKernel& kernel);

} // namespace clwb
