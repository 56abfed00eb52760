#include "core/engine/timing.h"

#include <algorithm>
#include <map>

namespace clwb {
namespace {

constexpr std::size_t usualSamples = 30;
constexpr std::int64_t budgetNs = 500'000'000;
/// Past this, running the steps again would keep the user waiting for little gain.
constexpr std::int64_t slowPassNs = 2'000'000'000;

std::int64_t medianOf(std::vector<std::int64_t>& values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

} // namespace

void summarizeSamples(KernelTiming& timing, std::vector<std::int64_t> samplesNs) {
    timing.samples = samplesNs.size();
    if (samplesNs.empty())
        return;
    timing.medianNs = medianOf(samplesNs);
    timing.minNs = samplesNs.front();
    for (std::int64_t& sample : samplesNs)
        sample = std::abs(sample - *timing.medianNs);
    timing.deviationNs = medianOf(samplesNs);
}

std::vector<KernelTiming> timeKernels(Execution& execution, const std::vector<Command>& verdictPass,
                                      std::optional<std::size_t> samples, const FractionDone& progress) {
    std::vector<KernelTiming> timings;
    std::int64_t launchesNs = 0;
    for (const Command& command : verdictPass) {
        if (command.kind != CommandKind::Launch)
            continue;
        if (const auto known = std::ranges::find(timings, *command.step, &KernelTiming::step); known != timings.end())
            ++known->launches;
        else
            timings.push_back({.name = command.label, .step = *command.step, .clock = command.clock});
        launchesNs += command.durationNs().value_or(0);
    }
    const std::size_t passes = timings.empty() ? 0 : samples.value_or(launchesNs > slowPassNs ? 0 : usualSamples);
    std::map<std::size_t, std::vector<std::int64_t>> samplesOfStep;
    const std::int64_t start = nowNs();
    for (std::size_t pass = 0; pass < passes; ++pass) {
        const double budgetUsed = samples ? 0 : static_cast<double>(nowNs() - start) / budgetNs;
        if (budgetUsed > 1)
            break;
        progress(std::max(budgetUsed, static_cast<double>(pass) / static_cast<double>(passes)));
        for (const Command& command : execution.timingPass())
            if (const auto duration = command.durationNs(); duration && command.kind == CommandKind::Launch)
                samplesOfStep[*command.step].push_back(*duration);
    }
    for (KernelTiming& timing : timings)
        summarizeSamples(timing, samplesOfStep[timing.step]);
    return timings;
}

} // namespace clwb
