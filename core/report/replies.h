#pragma once

#include "core/report/memory_point.h"
#include "core/report/report.h"

// The replies to requests other than a check or a run, which are answered with a Report.
namespace clwb {

/// What every reply to a request that uses a device has: how it ended, and where it ran. The members mean what
/// Report's do.
struct Outcome {
    Status status = Status::Invalid;
    std::vector<DeviceSummary> devices;
    std::vector<std::size_t> deviceIndices;
    std::vector<QueueReport> queues;
    std::vector<Diagnostic> diagnostics;

    static Outcome of(const Report& report);
};

/// The result of more timing passes of the last run. The status is `built` unless they failed.
struct TimingReply : Outcome {
    std::vector<KernelTiming> kernels; ///< empty if there was no run to time
    bool timingIsPending = false;
};

struct CodeReply : Outcome {
    std::optional<BuildResult> build;
    std::optional<CompiledCode> code; ///< nothing unless the program was built
};

struct CeilingsReply : Outcome {
    std::optional<Ceilings> ceilings; ///< nothing after a failure
};

struct MemoryReply : Outcome {
    std::optional<MemoryPoint> point; ///< nothing after a failure
};

/// The result of a job that the tool made up to ask the device something.
struct ProbeReply : Outcome {
    std::string bytes;
};

/// A report that has nothing but the outcome, for the code that prints reports.
Report reportOf(const Outcome& outcome);

} // namespace clwb
