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

/// The durations of each launch step. Where a loop's later passes are sampled, its listed ones are thinned to match.
std::map<std::size_t, std::vector<std::int64_t>> samplesIn(const std::vector<Command>& commands) {
    std::map<std::size_t, std::vector<std::int64_t>> samples;
    for (const Command& command : commands) {
        if (command.kind != CommandKind::Launch || !command.durationNs())
            continue;
        std::vector<std::int64_t>& own = samples[*command.step];
        if (command.laterPasses == 0) {
            own.push_back(*command.durationNs());
            continue;
        }
        std::vector<std::int64_t> thinned(own.size() * command.samplesNs.size() / command.laterPasses);
        for (std::size_t k = 0; k < thinned.size(); ++k)
            thinned[k] = own[k * own.size() / thinned.size()];
        own = std::move(thinned);
        own.insert(own.end(), command.samplesNs.begin(), command.samplesNs.end());
    }
    return samples;
}

/// A loop that has run this long has warmed up and given samples enough, and to run it again would only cost time.
bool timesItself(const Job& job, const std::vector<Command>& verdictPass) {
    constexpr std::int64_t longLoopNs = 500'000'000;
    return !job.samples && std::ranges::any_of(verdictPass, [](const Command& command) {
        return command.kind == CommandKind::Launch && command.laterPasses > 0 &&
               command.endedNs().value_or(0) - command.callStartNs > longLoopNs;
    });
}

/// Within a loop, the work of a launch is the mean over its passes.
void addWork(KernelTiming& timing, const Setup& setup) {
    double bytes = 0;
    for (std::size_t i = 0; i < setup.plan.steps.size(); ++i) {
        const PlannedStep& step = setup.plan.steps[i];
        if (step.authored != timing.step)
            continue;
        timing.bytesAreEstimated = !step.bytes;
        const auto times = static_cast<double>(step.times);
        bytes += times * static_cast<double>(step.bytes.value_or(0));
        std::set<std::size_t> counted;
        for (const BoundArgument& argument : setup.schedule.steps[i].arguments)
            if (!step.bytes && argument.buffer && counted.insert(*argument.buffer).second)
                bytes += times * static_cast<double>(setup.plan.buffers[*argument.buffer].sizeBytes());
        if (step.flops)
            timing.flops = timing.flops.value_or(0) + times * *step.flops / static_cast<double>(timing.launches);
    }
    timing.bytes = static_cast<std::uint64_t>(bytes / static_cast<double>(timing.launches));
}

} // namespace

Timer::Timer(const Job& job, const Setup& setup, const std::vector<Command>& verdictPass,
             std::optional<CacheEvictor> evictor)
    : m_sampling(timesItself(job, verdictPass) ? std::size_t{0} : job.samples, launchTimeOf(verdictPass),
                 job.briefTiming, job.giveUpNs),
      m_evictor(std::move(evictor)) {
    for (const Command& command : verdictPass) {
        if (command.kind != CommandKind::Launch)
            continue;
        auto timing = std::ranges::find(m_kernels, *command.step, &KernelTiming::step);
        if (timing == m_kernels.end())
            timing = m_kernels.insert(timing, {command.label, *command.step, *command.queue, command.clock, 0});
        timing->launches += command.passes();
        timing->totalNs += command.durationNs().value_or(0);
    }
    for (KernelTiming& timing : m_kernels)
        addWork(timing, setup);
    if (timesItself(job, verdictPass)) {
        m_samplesOfStep = samplesIn(verdictPass);
        for (KernelTiming& timing : m_kernels)
            summarizeSamples(timing, m_samplesOfStep[timing.step]);
    }
}

void Timer::advance(Execution& execution, std::int64_t sliceNs, const std::string& stage,
                    const ProgressSink& progress) {
    const std::int64_t start = nowNs();
    for (std::int64_t passStart = start; !isDone() && passStart - start < sliceNs; passStart = nowNs()) {
        progress({stage, m_sampling.fraction()});
        execution.restore();
        if (m_evictor)
            m_evictor->evict();
        const std::vector<Command> commands = execution.timingPass(progress);
        const bool counts = m_sampling.add(launchTimeOf(commands), nowNs() - passStart);
        for (const Command& command : commands) {
            const auto duration = command.durationNs();
            if (!duration || command.kind != CommandKind::Launch)
                continue;
            KernelTiming& timing = *std::ranges::find(m_kernels, *command.step, &KernelTiming::step);
            timing.totalNs += *duration;
            if (!counts)
                timing.warmUps += command.passes();
        }
        if (counts)
            for (const auto& [step, samples] : samplesIn(commands))
                std::ranges::copy(samples, std::back_inserter(m_samplesOfStep[step]));
    }
    for (KernelTiming& timing : m_kernels)
        summarizeSamples(timing, m_samplesOfStep[timing.step]);
}

} // namespace clwb
