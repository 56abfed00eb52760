#pragma once

#include "core/trace/races.h"

#include <tuple>

namespace clwb {

/// A run of bytes that one access touches.
struct Touch {
    std::uint64_t begin = 0; ///< in one address space for all memory
    std::uint32_t bytes = 0;
    std::uint32_t event = 0; ///< the position in the trace
    std::uint32_t party = 0; ///< the item, sub-group or group. The accesses of one party never conflict
    std::uint32_t site : 20 = 0;
    std::uint32_t writes : 1 = 0;
    std::uint32_t isAtomic : 1 = 0;
    std::uint32_t isGuess : 1 = 0;  ///< a plain read whose value a compare-and-swap checks
    std::uint32_t releases : 1 = 0; ///< a fence and an atomic write follow it
    std::uint32_t acquires : 1 = 0; ///< an atomic read comes before it

    std::uint64_t end() const { return begin + bytes; }
};

/// Finds the races in sets of touches that no barrier orders, and folds them by their sites and object.
class Conflicts {
public:
    explicit Conflicts(const Trace& trace) : m_trace(trace), m_isCounted(trace.slices.size()) {}

    /// It reorders the touches.
    void judge(std::vector<Touch>& touches);
    RaceFindings findings() const;

private:
    void sortByAddress(std::vector<Touch>& touches);
    void collectWrites(const std::vector<Touch>& touches);
    void judgePair(const Touch& touch, const Touch& write);
    /// Adds 1 for an access that was not counted yet, and never leaves the count at 0.
    void count(const Touch& touch, std::uint64_t& accesses);

    const Trace& m_trace;
    std::vector<Touch> m_sorted;        ///< room for sorting
    std::vector<const Touch*> m_writes; ///< of the set being judged, by address
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, bool>, Race> m_races;
    std::map<std::uint32_t, std::uint64_t> m_unjudged;
    std::vector<bool> m_isCounted; ///< for each event, so that an access counts once, whatever it conflicts with
};

} // namespace clwb
