#pragma once

#include "core/engine/launch_recorder.h"
#include "core/profile/profile.h"

namespace clwb {

/// Runs an experiment's steps up to one launch, and then records or profiles that launch. Nothing is judged or timed.
/// Make one call of it. Everything here throws a Failure.
class RecordedRun {
public:
    /// Makes and fills the buffers. All arguments must outlive it, and `options` are the user's.
    RecordedRun(const std::vector<InstrumentedKernel>& kernels, const std::string& options, Builder& builder,
                Setup& setup, Execution& execution, const ProgressSink& progress);
    ~RecordedRun();
    RecordedRun(const RecordedRun&) = delete;
    RecordedRun& operator=(const RecordedRun&) = delete;

    void record(RecordRequest request, RecordReply& reply);
    Profile profile(const ProfileRequest& request);

private:
    const InstrumentedKernel& sourceOf(std::size_t step) const;
    /// Builds it on first use, and gives the launch a local size if it has none.
    CheckedKernel& checkedKernelOf(std::size_t step, CheckedKernel::Mode mode);
    Event launch(std::size_t step);
    Event launchPlainKernel(std::size_t step);
    /// Runs the steps before this StepVisit::position, from the initial values.
    void runUpTo(std::uint64_t position);
    /// Runs the steps with the watch set. If a work-item wrote the memory last, the request then names it.
    LastWrite findLastWrite(const Watch& watch, RecordRequest& request);

    struct LastWriter {
        StepVisit visit;
        WatchedWrites writes;
        std::array<std::uint64_t, 3> item{};
    };

    const std::vector<InstrumentedKernel>& m_kernels;
    const std::string& m_options;
    Builder& m_builder;
    Setup& m_setup;
    Execution& m_execution;
    const ProgressSink& m_progress;
    std::map<std::pair<std::string, CheckedKernel::Mode>, CheckedKernel> m_builds;
    std::set<std::size_t> m_withChosenLocalSize; ///< steps
    bool m_mayRunPlainKernels = true;
    bool m_hasRun = false;
    std::uint64_t m_itemsWithFaults = 0; ///< in the launches of the latest runUpTo()
    const Watch* m_watch = nullptr;      ///< while the last writer is looked for
    std::optional<LastWriter> m_lastWriter;
};

} // namespace clwb
