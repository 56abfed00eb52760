#include "core/report/statistics.h"

#include "core/base/format.h"
#include "core/base/hash.h"
#include "core/base/wording.h"

#include <algorithm>
#include <cmath>

namespace clwb {
namespace {

constexpr std::int64_t warmUpBudgetNs = 100'000'000;
constexpr std::int64_t leastSamplingNs = 30'000'000; // samples taken in less time all see the same load and clock speed
constexpr std::int64_t budgetNs = 500'000'000;
constexpr std::int64_t briefBudgetNs = 50'000'000;
/// Past this, running the steps again would keep the user waiting for little gain.
constexpr std::int64_t slowPassNs = 2'000'000'000;
constexpr std::size_t fewestBriefSamples = 3, fewestSamples = 5, fewestStableSamples = 10, mostSamples = 5000,
                      seriesLength = 200;
constexpr double stableMargin = 0.01, noisyShare = 0.05;

std::int64_t sortedMedian(std::vector<std::int64_t>& values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The median's margin, from the ranks between which the true median lies. This holds for any distribution.
std::int64_t marginOf(const std::vector<std::int64_t>& sorted) {
    const auto count = static_cast<double>(sorted.size());
    const auto low = static_cast<std::size_t>(std::max(0.0, count / 2 - 0.98 * std::sqrt(count) - 0.5));
    return (sorted[sorted.size() - 1 - low] - sorted[low]) / 2;
}

} // namespace

void summarizeSamples(KernelTiming& timing, const std::vector<std::int64_t>& samplesNs) {
    timing.samples = samplesNs.size();
    timing.seriesNs.clear();
    if (samplesNs.empty())
        return;
    for (std::size_t k = 0, shown = std::min(samplesNs.size(), seriesLength); k < shown; ++k)
        timing.seriesNs.push_back(samplesNs[k * samplesNs.size() / shown]);
    std::vector<std::int64_t> values = samplesNs;
    timing.medianNs = sortedMedian(values);
    timing.minNs = values.front();
    timing.marginNs = marginOf(values);
    for (std::int64_t& value : values)
        value = std::abs(value - *timing.medianNs);
    timing.deviationNs = sortedMedian(values);
    timing.noisy = static_cast<double>(std::max(*timing.deviationNs, *timing.marginNs)) >
                   noisyShare * static_cast<double>(*timing.medianNs);
}

void FairSample::add(std::int64_t value) {
    constexpr std::size_t mostKept = 2048;
    if (const std::uint64_t lot = randomBits(0, m_seen++); lot <= m_highestLot)
        m_kept.emplace_back(lot, value);
    if (m_kept.size() > mostKept) {
        m_highestLot /= 2;
        std::erase_if(m_kept, [this](const auto& kept) { return kept.first > m_highestLot; });
    }
}

std::vector<std::int64_t> FairSample::values() const {
    std::vector<std::int64_t> values;
    for (const auto& kept : m_kept)
        values.push_back(kept.second);
    return values;
}

Sampling::Sampling(std::optional<std::size_t> wanted, std::int64_t firstNs, bool isBrief,
                   std::optional<std::int64_t> giveUpNs)
    : m_wanted(wanted), m_isBrief(isBrief), m_isWarm(firstNs > (isBrief ? briefBudgetNs / 2 : warmUpBudgetNs)),
      m_isDone(wanted ? *wanted == 0 : firstNs > slowPassNs && !isBrief),
      m_giveUpNs(!wanted && firstNs > giveUpNs ? giveUpNs : std::nullopt) {}

void Sampling::warmUp(std::int64_t kernelNs, std::int64_t wallNs) {
    const bool gained = static_cast<double>(kernelNs) < 0.97 * static_cast<double>(m_bestNs);
    m_passesWithoutGain = gained ? 0 : m_passesWithoutGain + 1;
    m_bestNs = std::min(m_bestNs, kernelNs);
    m_spentNs += wallNs;
    m_isWarm = m_passesWithoutGain == 3 || m_spentNs > (m_isBrief ? briefBudgetNs / 2 : warmUpBudgetNs);
    if (m_isWarm)
        m_spentNs = 0;
}

bool Sampling::add(std::int64_t kernelNs, std::int64_t wallNs) {
    if (m_giveUpNs && kernelNs <= *m_giveUpNs)
        m_giveUpNs.reset();
    // A cold pass can take twice its warm time. A short one is also slowed by chance, so it gets a second try.
    if (m_giveUpNs && m_isWarm && ++m_passes >= (kernelNs > briefBudgetNs / 2 ? 1 : 2))
        return m_isDone = true;
    if (!m_isWarm) {
        warmUp(kernelNs, wallNs);
        return false;
    }
    m_spentNs += wallNs;
    m_samplesNs.push_back(kernelNs);
    m_isDone = hasEnough();
    return true;
}

bool Sampling::hasEnough() const {
    const std::size_t count = m_samplesNs.size();
    if (m_wanted)
        return count >= *m_wanted;
    if (count >= mostSamples || m_spentNs > slowPassNs ||
        (count >= (m_isBrief ? fewestBriefSamples : fewestSamples) &&
         m_spentNs > (m_isBrief ? briefBudgetNs : budgetNs)))
        return true;
    if (count < fewestStableSamples || (!m_isBrief && m_spentNs < leastSamplingNs) || (count > 64 && count % 32 != 0))
        return false;
    std::vector<std::int64_t> sorted = m_samplesNs;
    const auto median = static_cast<double>(sortedMedian(sorted));
    return static_cast<double>(marginOf(sorted)) <= (m_isBrief ? 2 : 1) * stableMargin * median;
}

double Sampling::fraction() const {
    return m_wanted ? static_cast<double>(m_samplesNs.size()) / static_cast<double>(*m_wanted)
                    : std::min(1.0, static_cast<double>(m_isWarm ? m_spentNs : 0) / budgetNs);
}

std::optional<KernelTime> kernelTimeOf(const Report& report) {
    KernelTime time{.samples = SIZE_MAX};
    for (const KernelTiming& kernel : report.kernels) {
        if (!kernel.medianNs)
            return std::nullopt;
        const auto launches = static_cast<double>(kernel.launches);
        time.medianNs += launches * static_cast<double>(*kernel.medianNs);
        time.deviationNs += launches * static_cast<double>(kernel.deviationNs.value_or(0));
        time.marginNs += launches * static_cast<double>(kernel.marginNs.value_or(0));
        time.samples = std::min(time.samples, kernel.samples);
    }
    time.noisy = std::max(time.deviationNs, time.marginNs) > noisyShare * time.medianNs;
    return time.medianNs > 0 ? std::optional(time) : std::nullopt;
}

KernelTime combinedTime(const std::vector<KernelTime>& times) {
    const auto count = static_cast<double>(times.size());
    KernelTime all;
    for (const KernelTime& time : times) {
        all.medianNs += time.medianNs / count;
        all.deviationNs += time.deviationNs / count;
        all.marginNs += time.marginNs / count / std::sqrt(count);
        all.samples += time.samples;
    }
    const auto [fastest, slowest] = std::ranges::minmax(times, {}, &KernelTime::medianNs);
    all.deviationNs = std::max(all.deviationNs, (slowest.medianNs - fastest.medianNs) / 2);
    all.noisy = std::max(all.deviationNs, all.marginNs) > noisyShare * all.medianNs;
    return all;
}

std::string timeText(const KernelTime& time) {
    const double percent = 100 * time.deviationNs / time.medianNs;
    return durationText(time.medianNs) +
           (time.samples > 2 ? formatted(" ±{:.{}f}%", percent, percent < 0.95 ? 1 : 0) : "") +
           (time.noisy ? ", noisy" : "");
}

SpeedUp::SpeedUp(const KernelTime& before, const KernelTime& after)
    : ratio(before.medianNs / after.medianNs), isKnown(std::min(before.samples, after.samples) >= fewestSamples) {
    // The spread counts too: from one run to the next, a median drifts by more than its own margin.
    const auto doubt = [](const KernelTime& time) {
        return std::hypot(time.marginNs, time.deviationNs) / time.medianNs;
    };
    uncertainty = std::max(0.02, std::hypot(doubt(before), doubt(after)));
    isKnown = isKnown && uncertainty < 0.5;
}

bool SpeedUp::isReal() const {
    return isKnown && std::abs(std::log(ratio)) > uncertainty;
}

std::string SpeedUp::text(std::string_view other) const {
    const double factor = std::max(ratio, 1 / ratio);
    if (!isKnown)
        return formatted("too few or too noisy samples to compare with {}", other);
    if (!isReal())
        return formatted("no real difference from {}", other);
    return formatted("{:.2f}× ±{:.2f} {} than {}", factor, factor * uncertainty, ratio > 1 ? "faster" : "slower",
                     other);
}

} // namespace clwb
