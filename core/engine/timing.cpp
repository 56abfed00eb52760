#include "core/engine/timing.h"

#include <algorithm>
#include <set>

namespace clwb {
namespace {

std::int64_t launchTimeOf(const std::vector<Command>& commands) {
    std::int64_t sum = 0;
    for (const Command& command : commands)
        sum += command.kind == CommandKind::Launch ? command.durationNs().value_or(0) : 0;
    return sum;
}

/// Within a loop, the work of a launch is the mean over its passes.
void addWork(KernelTiming& timing, const Setup& setup) {
    double bytes = 0;
    for (std::size_t i = 0; i < setup.plan.steps.size(); ++i) {
        const PlannedStep& step = setup.plan.steps[i];
        if (step.authored != timing.step)
            continue;
        timing.bytesAreEstimated = !step.bytes;
        bytes += static_cast<double>(step.bytes.value_or(0));
        std::set<std::size_t> counted;
        for (const BoundArgument& argument : setup.schedule.steps[i].arguments)
            if (!step.bytes && argument.buffer && counted.insert(*argument.buffer).second)
                bytes += static_cast<double>(setup.plan.buffers[*argument.buffer].sizeBytes());
        if (step.flops)
            timing.flops = timing.flops.value_or(0) + *step.flops / static_cast<double>(timing.launches);
    }
    timing.bytes = static_cast<std::uint64_t>(bytes / static_cast<double>(timing.launches));
}

} // namespace

Timer::Timer(const Job& job, const Setup& setup, const std::vector<Command>& verdictPass,
             std::optional<CacheEvictor> evictor)
    : m_sampling(job.samples, launchTimeOf(verdictPass), job.briefTiming), m_evictor(std::move(evictor)) {
    for (const Command& command : verdictPass) {
        if (command.kind != CommandKind::Launch)
            continue;
        auto timing = std::ranges::find(m_kernels, *command.step, &KernelTiming::step);
        if (timing == m_kernels.end())
            timing = m_kernels.insert(timing, {command.label, *command.step, *command.queue, command.clock, 0});
        ++timing->launches;
        timing->totalNs += command.durationNs().value_or(0);
    }
    for (KernelTiming& timing : m_kernels)
        addWork(timing, setup);
}

void Timer::advance(Execution& execution, std::int64_t sliceNs, const FractionDone& progress) {
    const std::int64_t start = nowNs();
    for (std::int64_t passStart = start; !isDone() && passStart - start < sliceNs; passStart = nowNs()) {
        progress(m_sampling.fraction());
        execution.restore();
        if (m_evictor)
            m_evictor->evict();
        const std::vector<Command> commands = execution.timingPass();
        const bool counts = m_sampling.add(launchTimeOf(commands), nowNs() - passStart);
        for (const Command& command : commands) {
            const auto duration = command.durationNs();
            if (!duration || command.kind != CommandKind::Launch)
                continue;
            KernelTiming& timing = *std::ranges::find(m_kernels, *command.step, &KernelTiming::step);
            timing.totalNs += *duration;
            if (counts)
                m_samplesOfStep[timing.step].push_back(*duration);
            else
                ++timing.warmUps;
        }
    }
    for (KernelTiming& timing : m_kernels)
        summarizeSamples(timing, m_samplesOfStep[timing.step]);
}

} // namespace clwb
