#pragma once

#include "core/engine/finding_list.h"
#include "core/engine/launch_trace.h"

namespace clwb {

/// Takes over the launches of an execution, so that each runs its kernel's instrumented form and never the plain one.
/// The launches run one at a time, each after all earlier commands.
class SanitizedRun {
public:
    /// Builds the kernels with their checks, and gives a realistic local size to each launch that has none. Throws a
    /// Failure. All arguments must outlive it.
    SanitizedRun(const std::vector<InstrumentedKernel>& kernels, const std::string& options, Builder& builder,
                 Setup& setup, Execution& execution, const ProgressSink& progress);
    ~SanitizedRun();
    SanitizedRun(const SanitizedRun&) = delete;
    SanitizedRun& operator=(const SanitizedRun&) = delete;

    /// Call it after the verdict pass. It sets the report's coverage, removes the launches' times, and gives the
    /// findings. Later passes still run with checks, but are not traced, and their findings are dropped.
    std::vector<Diagnostic> finishVerdictPass(Report& report);

private:
    struct Builds {
        const InstrumentedKernel& source;
        CheckedKernel checking;
        std::optional<CheckedKernel> tracing; ///< built when a launch first needs it
    };

    /// The passes of one of the experiment's launch steps.
    struct Passes {
        std::uint64_t total = 0;
        std::optional<std::vector<std::uint64_t>> traced; ///< chosen at the first pass that needs a trace
    };

    void chooseLocalSize(std::size_t step, const Builds& builds);
    void noteUncheckedSites(const InstrumentedKernel& kernel);
    Event launch(std::size_t step);
    std::optional<LaunchTracer::Traced> trace(const SanitizedLaunch& launch, Builds& builds, Passes& passes);
    void judgeTrace(const SanitizedLaunch& launch, const LaunchTracer::Traced& traced);
    void announce(const std::string& stage, std::size_t step) const;

    const std::string& m_options;
    Builder& m_builder;
    Setup& m_setup;
    Execution& m_execution;
    const ProgressSink& m_progress;
    std::map<std::string, Builds> m_builds; ///< by the kernel's name
    std::map<std::size_t, Passes> m_passes; ///< by PlannedStep::authored
    std::vector<Diagnostic> m_traceWarnings;
    FindingList m_findings;
    Coverage m_coverage;
    bool m_isVerdictPass = true;
};

/// Both ways to sanitize run the steps in order, which hides a race between steps. This makes those warnings errors.
void makeRacingStepsErrors(std::vector<Diagnostic>& diagnostics);

} // namespace clwb
