#pragma once

#include "core/engine/command_recorder.h"
#include "core/engine/device_buffers.h"
#include "core/engine/host_data.h"

namespace clwb {

/// What the verdict pass read back.
struct Readings {
    std::vector<HostArray> buffers;   ///< the final contents of each root that holds a result or is exposed
    std::vector<HostArray> guards;    ///< the final guard of each root that has one
    std::vector<HostArray> snapshots; ///< for each step that a check names
};

/// The device's side of a run: its queues and memory objects, and the passes over the steps.
class Execution {
public:
    Execution(Setup& setup, const HostData& data);
    ~Execution();
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;

    /// Where a run that keeps its buffers takes part in the verdict pass. Each may be empty.
    struct Hooks {
        std::function<void()> beforeSteps;
        /// Readings whose buffers are known to equal the device's, so that only the guards are read. Or null.
        std::function<const Readings*()> afterSteps;
    };

    /// Makes and uploads the buffers, runs the steps and reads the results back. Call it first. Once the setup has been
    /// replaced by one with the same buffers, it may be called again, and then takes the buffers as they are.
    Readings verdictPass(Report& report, const ProgressSink& progress, const Hooks& hooks = {});
    /// In place of verdictPass(): only makes and uploads the buffers.
    void prepare(const ProgressSink& progress);
    /// Runs the steps up to this StepVisit::position. A launch that stands there is then set up for that pass.
    void runFirstSteps(std::uint64_t count, const ProgressSink& progress);
    /// Runs the steps again from other initial values, given for each root, and reads the results back. Nothing is
    /// timed, and only a loop's progress is told.
    Readings rerun(const std::vector<HostArray>& initial, const ProgressSink& progress);
    /// Runs the steps again on the buffers as they are. It counts as a rerun.
    void runAgain(const ProgressSink& progress);

    /// Puts back what the steps change.
    void restore();
    /// From now on, restore() uploads a root only if `onDevice` returns false for it.
    void restoreBy(std::function<bool(std::size_t)> onDevice) { m_restoreOnDevice = std::move(onDevice); }
    /// Puts back every buffer, even one that the steps should not change or never read.
    void restoreAll();
    /// Runs the steps again. Only a loop's progress is told.
    std::vector<Command> timingPass(const ProgressSink& progress);

    /// From now on, `launch` runs each launch step in place of the step's own kernel. It gets the step's index, and
    /// must wait for all earlier commands.
    void replaceLaunches(std::function<Event(std::size_t)> launch) { m_replacedLaunch = std::move(launch); }
    /// Gives `kernel` the arguments of a launch step.
    void setArguments(cl::Kernel& kernel, std::size_t step);
    void finishQueues() const;
    Region valuesOf(std::size_t buffer) const { return m_buffers.valuesOf(buffer); }

    std::size_t reruns() const { return m_reruns; }
    const std::vector<Queue>& queues() const { return m_queues; }
    /// For each of the plan's buffers.
    const std::vector<Memory>& memories() const { return m_buffers.memories(); }

private:
    void createBuffers(CommandRecorder& recorder, Report& report, const ProgressSink& progress);

    void runSteps(CommandRecorder& recorder, const ProgressSink& progress, std::uint64_t count = UINT64_MAX);
    /// Gives a launch the arguments and the offset of the walk's pass.
    void setUpLaunch(const StepWalk& walk);
    std::optional<std::size_t> runStep(CommandRecorder& recorder, const StepVisit& visit, Command command);
    std::size_t editOnHost(CommandRecorder& recorder, const PlannedStep& step, Command command);
    std::size_t takeSnapshot(CommandRecorder& recorder, const StepVisit& visit, Command command);
    /// A pure output is read into its own array of `initial`.
    Readings readResults(CommandRecorder& recorder, const std::vector<HostArray>& initial,
                         const Readings* known = nullptr);

    Setup& m_setup;
    const HostData& m_data;
    std::vector<std::size_t> m_changedOnHost; ///< roots, as are the next
    std::vector<std::size_t> m_changedOnDevice;
    std::vector<HostArray> m_snapshots;                 ///< of the pass under way, for each step
    std::map<std::size_t, std::size_t> m_snapshotSteps; ///< Check::snapshotStep, by PlannedStep::authored
    Scope m_scope;                                      ///< with the counters of the latest launch that needed them
    std::size_t m_reruns = 0;
    std::vector<Queue> m_queues;
    DeviceBuffers m_buffers;
    std::function<Event(std::size_t)> m_replacedLaunch;
    std::function<bool(std::size_t)> m_restoreOnDevice;
    bool m_hasBuffers = false;
};

/// "running the kernel add"
std::string stepsStage(const Plan& plan);

} // namespace clwb
