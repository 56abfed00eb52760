#pragma once

#include "core/report/report.h"

namespace clwb {

/// Fills in the count, the median, the minimum, the spread and the series.
void summarizeSamples(KernelTiming& timing, const std::vector<std::int64_t>& samplesNs);

/// Decides which timing passes are warm-ups, and when there have been enough. docs/timing-and-tuning.md has the rules.
class Sampling {
public:
    /// Without `wanted`, it samples until the median is stable or the time is up. `firstNs` is the verdict pass's time.
    /// It gives up once the first passes have all taken longer than `giveUpNs`.
    Sampling(std::optional<std::size_t> wanted, std::int64_t firstNs, bool isBrief = false,
             std::optional<std::int64_t> giveUpNs = {});

    /// Takes a pass's kernel time, and all the time that the pass took. False if it was a warm-up.
    bool add(std::int64_t kernelNs, std::int64_t wallNs);
    bool isDone() const { return m_isDone; }
    double fraction() const;

private:
    void warmUp(std::int64_t kernelNs, std::int64_t wallNs);
    bool hasEnough() const;

    std::optional<std::size_t> m_wanted;
    bool m_isBrief;
    bool m_isWarm;
    bool m_isDone;
    std::optional<std::int64_t> m_giveUpNs; ///< until a pass is faster
    std::int64_t m_passes = 0;
    std::int64_t m_bestNs = INT64_MAX;
    int m_passesWithoutGain = 0;
    std::int64_t m_spentNs = 0; ///< on the warm-up, and then afresh on the samples
    std::vector<std::int64_t> m_samplesNs;
};

/// The time of all launches of one pass.
struct KernelTime {
    double medianNs = 0;
    double deviationNs = 0;
    double marginNs = 0;
    std::size_t samples = 0; ///< the fewest of any launch
    bool noisy = false;
};

/// Nothing unless every launch has been timed.
std::optional<KernelTime> kernelTimeOf(const Report& report);

/// One time from measurements of the same launches at different moments. What they differ by counts as deviation.
KernelTime combinedTime(const std::vector<KernelTime>& times);

/// "12.4 µs ±2%"
std::string timeText(const KernelTime& time);

struct SpeedUp {
    double ratio = 1;       ///< above 1 if it became faster
    double uncertainty = 0; ///< as a share of the ratio
    bool isKnown = false;   ///< both sides have enough samples to tell

    SpeedUp(const KernelTime& before, const KernelTime& after);
    bool isReal() const;
    /// "1.32× ±0.05 faster than the last run", "no real difference from the last run".
    std::string text(std::string_view other) const;
};

/// Keeps at most about 2,000 of any number of values, in their order. Each has the same chance, whatever rhythm they
/// come in.
class FairSample {
public:
    void add(std::int64_t value);
    std::vector<std::int64_t> values() const;

private:
    std::vector<std::pair<std::uint64_t, std::int64_t>> m_kept; ///< each with its lot
    std::uint64_t m_seen = 0;
    std::uint64_t m_highestLot = UINT64_MAX;
};

} // namespace clwb
