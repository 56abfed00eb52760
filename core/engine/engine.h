#pragma once

#include "core/instrument/instrumented_kernel.h"
#include "core/model/job.h"
#include "core/profile/profile.h"
#include "core/report/device_listing.h"
#include "core/report/page.h"
#include "core/report/progress.h"
#include "core/report/replies.h"

#include <map>
#include <memory>

namespace clwb {

class ReceivedFiles;
class ResultStore;

/// Experiment in, Report out. It loads the drivers into this process and runs the user's code there, so anything can
/// happen to the process: see Client. Contexts, programs and the last run's values are kept. Use it from one thread.
class Engine {
public:
    Engine();
    ~Engine();

    /// For each library that must not be loaded, what it did. It has no effect once the drivers are loaded.
    void leaveOut(std::map<std::string, std::string> drivers);
    DeviceListing listDevices(bool withImageFormats, const ProgressSink& progress);
    /// Builds, and makes every check that needs no memory. None of the user's code runs. `built` means all is well.
    Report check(const Job& job, const ProgressSink& progress);
    /// The verdict pass. If the report says that timing is pending, time() goes on from there.
    Report run(Job job, const ProgressSink& progress);
    /// The verdict pass, with each launched kernel replaced by its instrumented form. Nothing is timed.
    Report sanitize(Job job, const std::vector<InstrumentedKernel>& kernels, const ProgressSink& progress);
    // These three leave the last run's values as they are. `kernels` are of Purpose::Record.
    /// Runs the steps up to a launch, and records one of its work-groups.
    RecordReply record(const Job& job, const std::vector<InstrumentedKernel>& kernels, const RecordRequest& request,
                       const ProgressSink& progress);
    /// Runs the steps up to a launch, and counts what each of its lines does.
    ProfileReply profile(const Job& job, const std::vector<InstrumentedKernel>& kernels, const ProfileRequest& request,
                         const ProgressSink& progress);
    /// Runs a small job of the tool's own, and gives the bytes of its first result.
    ProbeReply probe(Job job, const ProgressSink& progress);
    /// More timing passes of the last run, for about `sliceNs`.
    TimingReply time(std::int64_t sliceNs, const ProgressSink& progress);
    /// Builds, and asks the driver for the compiled code.
    CodeReply compile(const Job& job, const ProgressSink& progress);
    CeilingsReply measureCeilings(const std::string& device, const ProgressSink& progress);

    MemoryReply measureMemory(const MemoryRequest& request, const ProgressSink& progress);

    /// Where a job's data files must be before it is run or recorded.
    ReceivedFiles& files();
    /// The last run's values.
    const ResultStore& results() const;

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace clwb
