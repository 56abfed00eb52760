#pragma once

#include "core/engine/kept_buffers.h"
#include "core/engine/timing.h"

namespace clwb {

/// The parts of a run that stay after its verdict, so that it can be timed, and so that the next run can use its
/// buffers.
class LiveRun {
public:
    /// Computes the host's side. Throws a Failure.
    LiveRun(Setup checked, const Job& job, const ReceivedFiles& files, CCompiler& compiler, InputCache& cache,
            std::string& printed, const ProgressSink& progress);

    /// Becomes the run of `checked` if its buffers are kept and fit that. Otherwise it returns false, and must not be
    /// used for the job.
    bool takeOver(Setup& checked, const Job& job, Report& report);

    /// Runs the steps, and keeps the buffers from now on if the job asks for that and they suit it.
    Readings verdictPass(const Job& job, Builder& builder, Report& report, const ProgressSink& progress);
    /// Compares the verdict pass's readings, and makes the trials of trials.h unless `isSound` is false. What they find
    /// goes into the report.
    Judgement judgeReadings(Readings readings, bool isSound, Report& report, const ProgressSink& progress);

    Setup setup;
    HostData data;
    Execution execution;
    std::optional<Timer> timer;
    std::optional<KeptBuffers> buffers;

private:
    void keepBuffers(const Job& job, Builder& builder, const ProgressSink& progress);

    std::string m_printed; ///< by the reference
    std::string m_key;
    const Judgement* m_recognized = nullptr;
};

} // namespace clwb
