#include "core/engine/execution.h"

#include "core/base/format.h"
#include "core/engine/step_progress.h"
#include "core/engine/transfers.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace clwb {

namespace {

/// How many passes of each step the report lists one by one.
std::uint64_t listedPassesOf(const Plan& plan) {
    constexpr std::size_t listedInLoops = 1000;
    std::set<std::size_t> looped;
    for (const PlannedStep& step : plan.steps)
        if (step.spec.depth > 0)
            looped.insert(step.authored);
    return std::max<std::size_t>(1, listedInLoops / std::max<std::size_t>(1, looped.size()));
}

/// Passes on only that a loop has got further.
ProgressSink onlyLoops(const ProgressSink& progress, const char* purpose) {
    return [&progress, purpose](Progress now) {
        now.stage += purpose;
        if (!now.pass.empty())
            progress(now);
    };
}

} // namespace

std::string stepsStage(const Plan& plan) {
    std::vector<std::string> kernels;
    for (const PlannedStep& step : plan.steps)
        if (step.launch() && std::ranges::count(kernels, step.spec.subject()) == 0)
            kernels.push_back(step.spec.subject());
    if (kernels.empty())
        return "running the steps";
    return formatted("running the kernel{} {}", kernels.size() == 1 ? "" : "s", joined(kernels));
}

Execution::Execution(Setup& setup, const HostData& data)
    : m_setup(setup), m_data(data), m_scope(setup.plan.scope), m_buffers(setup, data) {
    for (const QueueReport& queue : setup.queues)
        m_queues.emplace_back(setup.context, setup.devices[queue.device], queue.outOfOrder, queue.profiling);
    m_snapshots.resize(setup.plan.steps.size());
    for (const Check& check : setup.checks.checks)
        if (check.snapshotStep)
            m_snapshotSteps[setup.plan.steps[*check.snapshotStep].authored] = *check.snapshotStep;
    for (std::size_t i = 0; i < setup.plan.buffers.size(); ++i) {
        if (!setup.plan.buffers[i].ownsMemory() || setup.isPureOutput(i))
            continue;
        const bool onHost =
            setup.schedule.writes(setup.plan, i, true) || setup.isPinned(i); // results come back through it
        if (onHost)
            m_changedOnHost.push_back(i);
        if (onHost || setup.schedule.writes(setup.plan, i, false))
            m_changedOnDevice.push_back(i);
    }
}

Execution::~Execution() {
    // After an error, commands may still be using the host's arrays.
    for (const Queue& queue : m_queues)
        queue.handle().finish();
    m_setup.launches.clear(); // some drivers' kernels keep their arguments alive
}

void Execution::finishQueues() const {
    for (const Queue& queue : m_queues)
        queue.finish();
}

void Execution::setArguments(cl::Kernel& kernel, std::size_t step) {
    m_buffers.setArguments(kernel, m_setup.schedule.steps[step].arguments);
}

std::size_t Execution::editOnHost(CommandRecorder& recorder, const PlannedStep& step, Command command) {
    const ArrayView host = m_data.host(step.buffer);
    if (step.via == Via::Host) {
        command.kind = CommandKind::HostEdit;
        return recorder.onHost(std::move(command), [&] {
            std::memcpy(host.data, m_data.editedValues(step, host).values().data, host.sizeBytes());
        });
    }
    return whileMapped(recorder, std::move(command), valuesOf(step.buffer), MapMode::Edit, CommandKind::HostEdit,
                       [&](const Mapping& mapping) {
                           const HostArray current(host.type, host.count);
                           mapping.copyTo(current.values().data);
                           mapping.copyFrom(m_data.editedValues(step, current.values()).values().data);
                       });
}

std::size_t Execution::takeSnapshot(CommandRecorder& recorder, const StepVisit& visit, Command command) {
    const PlannedStep& step = m_setup.plan.steps[visit.step];
    const Region region = valuesOf(step.buffer);
    const ArrayView host = m_data.host(step.buffer);
    HostArray& snapshot = m_snapshots[m_snapshotSteps.at(step.authored)];
    if (!snapshot)
        snapshot = HostArray(host.type, host.count * step.snapshots);
    std::byte* to = snapshot.values().slice(step.every > 0 ? visit.pass / step.every * host.count : 0, host.count).data;
    command.kind = CommandKind::HostCopy;
    if (step.via == Via::Host)
        return recorder.onHost(std::move(command), [&] { std::memcpy(to, host.data, host.sizeBytes()); });
    if (region.memory.flags.hostMayRead())
        return download(recorder, std::move(command), region, to, step.via);
    return recorder.onHost(std::move(command),
                           [&] { getUntimed(m_setup.context, m_queues[step.spec.queue], region, to); });
}

std::optional<std::size_t> Execution::runStep(CommandRecorder& recorder, const StepVisit& visit, Command command) {
    const std::size_t index = visit.step;
    using LastCommand = std::optional<std::size_t>;
    const PlannedStep& step = m_setup.plan.steps[index];
    command.bytes = step.launch() ? step.bytes : m_setup.plan.buffers[step.buffer].sizeBytes();
    command.flops = step.flops;
    const auto copyToDestination = [&]() -> LastCommand {
        command.kind = CommandKind::Copy;
        command.isSvm = memories()[step.buffer].svm != Svm::None && memories()[step.destination].svm != Svm::None;
        command.label += " to " + memories()[step.destination].name;
        return recorder.enqueue(command, [&](const Queue& queue, const Events& waits) {
            return queue.copy(valuesOf(step.buffer), valuesOf(step.destination), waits);
        });
    };
    return match(
        step.spec.action,
        [&](const LaunchStep& spec) -> LastCommand {
            const Launch& launch = m_setup.launches[index];
            return recorder.enqueue(std::move(command), [&](const Queue& queue, const Events& waits) {
                return m_replacedLaunch ? m_replacedLaunch(index)
                                        : queue.launch(launch.kernel, spec.kernel, launch.size, waits);
            });
        },
        [&](const HostEditStep&) -> LastCommand { return editOnHost(recorder, step, command); },
        [&](const SnapshotStep&) -> LastCommand { return takeSnapshot(recorder, visit, command); },
        [&](const CopyStep&) { return copyToDestination(); }, [&](const CloneStep&) { return copyToDestination(); },
        [&](const UploadStep&) -> LastCommand {
            // This upload reads the borrowed array before it enqueues anything, so the queue's order does not hold it
            // back.
            if (step.via == Via::Map && memories()[step.buffer].borrowed && !m_setup.queues[step.spec.queue].outOfOrder)
                m_queues[step.spec.queue].finish();
            return upload(recorder, command, valuesOf(step.buffer), m_data.host(step.buffer).data, step.via);
        },
        [&](const DownloadStep&) -> LastCommand {
            return download(recorder, command, valuesOf(step.buffer), m_data.host(step.buffer).data, step.via);
        },
        [](const AliasStep&) { return LastCommand(); },   // DeviceBuffers has made it
        [](const RepeatStep&) { return LastCommand(); }); // the plan has only its steps
}

void Execution::setUpLaunch(const StepWalk& walk) {
    const std::size_t index = walk.here().step;
    const PlannedStep& step = m_setup.plan.steps[index];
    Launch& launch = m_setup.launches[index];
    launch.visit = walk.here();
    if (step.times == 1 || step.counters.empty())
        return;
    walk.setCounters(m_scope);
    recountOffset(launch.size.offset, step, m_scope);
    std::vector<BoundArgument>& arguments = m_setup.schedule.steps[index].arguments;
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        if (arguments[i].counted.empty())
            continue;
        recountArgument(arguments[i], step, m_scope);
        check(launch.kernel.setArg(i, arguments[i].value.size(), arguments[i].value.data()), "clSetKernelArg",
              arguments[i].parameter.name);
    }
}

void Execution::runSteps(CommandRecorder& recorder, const ProgressSink& progress, std::uint64_t count) {
    constexpr std::size_t mostPending = 1024; // enough to keep a device busy
    const Plan& plan = m_setup.plan;
    const std::uint64_t listedPasses = listedPassesOf(plan);
    const bool hasOutOfOrderQueue = std::ranges::any_of(m_setup.queues, &QueueReport::outOfOrder);
    StepProgress steps(plan, count, stepsStage(plan), progress);
    const auto settleDownTo = [&](std::size_t pending) {
        while (recorder.size() - recorder.settled() > pending) {
            steps.announceWait();
            recorder.settleSome();
            steps.noteEnded(recorder.settled());
        }
    };
    std::vector<std::optional<std::size_t>> lastCommandOf(plan.steps.size());
    for (StepWalk walk(plan); !walk.isDone(); walk.advance()) {
        const StepVisit& visit = walk.here();
        const PlannedStep& step = plan.steps[visit.step];
        if (step.launch())
            setUpLaunch(walk);
        if (visit.position == count)
            break;
        // The round that has ended takes the place of the steps before the cycle, which the next round waits for.
        if (const Cycle* cycle = walk.repeatedCycle())
            for (std::size_t i = cycle->begin, length = cycle->end - cycle->begin; i < cycle->end; ++i)
                lastCommandOf[i - length] = std::max(lastCommandOf[i - length], lastCommandOf[i]);
        // A later step waits only for the last rounds, which on such a queue need not be the last to end.
        if (walk.hasLeftCycle() && hasOutOfOrderQueue)
            settleDownTo(0);
        const std::uint64_t every = std::max<std::uint64_t>(1, step.every);
        if ((visit.pass + 1) % every != 0)
            continue;
        Command command{.label = step.spec.subject(), .queue = step.spec.queue, .step = step.authored};
        for (const std::size_t earlier : m_setup.schedule.steps[visit.step].waits)
            if (lastCommandOf[earlier])
                command.waits.push_back(*lastCommandOf[earlier]);
        steps.announce(visit, !command.waits.empty());
        recorder.setListing(visit.pass / every < listedPasses);
        lastCommandOf[visit.step] = runStep(recorder, visit, std::move(command));
        steps.noteIssued(visit, recorder.size());
        if (step.spec.depth > 0 && steps.isDue()) { // where each step holds up the host, few are ever pending
            recorder.settleEnded();
            steps.noteEnded(recorder.settled());
        }
        settleDownTo(mostPending);
    }
    recorder.setListing(true);
    settleDownTo(0);
    finishQueues();
}

Readings Execution::readResults(CommandRecorder& recorder, const std::vector<HostArray>& initial,
                                const Readings* known) {
    const Plan& plan = m_setup.plan;
    Readings readings{known ? known->buffers : std::vector<HostArray>(plan.buffers.size()),
                      std::vector<HostArray>(plan.buffers.size()),
                      std::exchange(m_snapshots, std::vector<HostArray>(plan.steps.size()))};
    const auto readInto = [&](std::size_t buffer, const HostArray& whole) {
        const PlannedBuffer& planned = plan.buffers[buffer];
        std::byte* to = whole.values().slice(planned.firstElement, planned.count).data;
        if (!planned.flags.hostMayRead())
            return getUntimed(m_setup.context, m_queues[0], valuesOf(buffer), to);
        std::byte* first = planned.download == Via::Pinned ? m_data.host(buffer).data : to;
        recorder.wait(download(recorder, {.queue = 0}, valuesOf(buffer), first, planned.download));
        if (first != to)
            std::memcpy(to, first, planned.sizeBytes());
    };
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        const PlannedBuffer& buffer = plan.buffers[i];
        if (m_setup.checks.memory[i].isReadBack && !known) {
            const std::size_t root = plan.buffers[plan.holderOf(i)].root;
            HostArray& whole = readings.buffers[root];
            if (!whole) {
                whole = m_setup.isPureOutput(root) ? initial[root]
                                                   : HostArray(plan.buffers[root].type, plan.buffers[root].count);
                readInto(root, whole);
            }
            if (!buffer.ownsMemory() && buffer.download != Via::Default)
                readInto(i, whole);
        }
        if (m_setup.guardElements[i] > 0) {
            readings.guards[i] = HostArray(buffer.type, m_setup.guardElements[i]);
            getUntimed(m_setup.context, m_queues[0], m_buffers.guardOf(i), readings.guards[i].values().data);
        }
    }
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        if (!readings.buffers[i] && m_setup.checks.memory[i].isExposed) {
            readings.buffers[i] = HostArray(plan.buffers[i].type, plan.buffers[i].count);
            getUntimed(m_setup.context, m_queues[0], valuesOf(i), readings.buffers[i].values().data);
        }
    }
    return readings;
}

void Execution::createBuffers(CommandRecorder& recorder, Report& report, const ProgressSink& progress) {
    progress({"uploading the buffers"});
    if (!std::exchange(m_hasBuffers, true))
        m_buffers.create(recorder, m_queues[0], report);
    for (std::size_t step = 0; step < m_setup.launches.size(); ++step)
        setArguments(m_setup.launches[step].kernel, step);
}

void Execution::prepare(const ProgressSink& progress) {
    CommandRecorder recorder(m_queues);
    Report unused;
    createBuffers(recorder, unused, progress);
}

void Execution::runFirstSteps(std::uint64_t count, const ProgressSink& progress) {
    CommandRecorder recorder(m_queues);
    runSteps(recorder, progress, count);
}

Readings Execution::verdictPass(Report& report, const ProgressSink& progress, const Hooks& hooks) {
    m_scope = m_setup.plan.scope;
    m_reruns = 0;
    CommandRecorder recorder(m_queues);
    createBuffers(recorder, report, progress);
    if (hooks.beforeSteps)
        hooks.beforeSteps();
    runSteps(recorder, progress);
    progress({"downloading the results"});
    Readings readings = readResults(recorder, m_data.initialArrays(), hooks.afterSteps ? hooks.afterSteps() : nullptr);
    report.commands = recorder.collect(report.queues);
    return readings;
}

void Execution::runAgain(const ProgressSink& progress) {
    ++m_reruns;
    CommandRecorder recorder(m_queues);
    runSteps(recorder, onlyLoops(progress, " again, from changed inputs"));
}

Readings Execution::rerun(const std::vector<HostArray>& initial, const ProgressSink& progress) {
    for (std::size_t root = 0; root < initial.size(); ++root) {
        if (!initial[root])
            continue;
        const ArrayView values = initial[root].values();
        if (m_setup.needsHostArray(root))
            std::memcpy(m_data.host(root).data, values.data, values.sizeBytes());
        putUntimed(m_setup.context, m_queues[0], valuesOf(root), values.data);
    }
    runAgain(progress);
    CommandRecorder recorder(m_queues);
    return readResults(recorder, initial);
}

void Execution::restore() {
    for (const std::size_t root : m_changedOnHost)
        std::memcpy(m_data.host(root).data, m_data.initial(root).data, m_data.initial(root).sizeBytes());
    for (const std::size_t root : m_changedOnDevice)
        if (!m_restoreOnDevice || !m_restoreOnDevice(root))
            putUntimed(m_setup.context, m_queues[0], valuesOf(root), m_data.initial(root).data);
}

void Execution::restoreAll() {
    restore();
    for (std::size_t root = 0; root < memories().size(); ++root)
        if (m_setup.plan.buffers[root].ownsMemory() && std::ranges::count(m_changedOnDevice, root) == 0)
            putUntimed(m_setup.context, m_queues[0], valuesOf(root), m_data.initial(root).data);
}

std::vector<Command> Execution::timingPass(const ProgressSink& progress) {
    CommandRecorder recorder(m_queues);
    runSteps(recorder, onlyLoops(progress, " again, for timing"));
    std::vector<QueueReport> queues = m_setup.queues;
    return recorder.collect(queues);
}

} // namespace clwb
