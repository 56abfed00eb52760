#include "core/trace/conflicts.h"

#include <bit>
#include <numeric>

namespace clwb {
namespace {

/// Writes of one address that agree in this conflict with the same accesses, apart from those of their own party.
bool areAlike(const Touch& a, const Touch& b) {
    return a.site == b.site && a.bytes == b.bytes && a.releases == b.releases && a.acquires == b.acquires;
}

} // namespace

/// A stable radix sort on the bits in which the addresses differ. It is several times as fast as std::sort here.
void Conflicts::sortByAddress(std::vector<Touch>& touches) {
    constexpr std::size_t digitBits = 12, digits = 1 << digitBits, fewestForRadix = 256;
    if (std::ranges::is_sorted(touches, {}, &Touch::begin))
        return;
    if (touches.size() < fewestForRadix) {
        std::ranges::sort(touches, {}, [](const Touch& touch) { return std::pair(touch.begin, touch.event); });
        return;
    }
    std::uint64_t varying = 0;
    for (const Touch& touch : touches)
        varying |= touch.begin ^ touches.front().begin;
    m_sorted.resize(touches.size());
    while (varying != 0) {
        const int shift = std::countr_zero(varying);
        std::array<std::uint32_t, digits> next{};
        for (const Touch& touch : touches)
            ++next[(touch.begin >> shift) % digits];
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        for (const Touch& touch : touches)
            m_sorted[next[(touch.begin >> shift) % digits]++] = touch;
        touches.swap(m_sorted);
        varying &= ~(std::uint64_t{digits - 1} << shift);
    }
}

/// Of like writes, two from different parties are enough: any access differs in its party from one of them.
void Conflicts::collectWrites(const std::vector<Touch>& touches) {
    m_writes.clear();
    m_writes.reserve(touches.size());
    for (const Touch& touch : touches) {
        if (!touch.writes)
            continue;
        int likeWrites = 0;
        for (auto kept = m_writes.rbegin(); kept != m_writes.rend() && (*kept)->begin == touch.begin; ++kept)
            if (areAlike(**kept, touch))
                likeWrites += (*kept)->party == touch.party ? 2 : 1;
        if (likeWrites < 2)
            m_writes.push_back(&touch);
    }
}

void Conflicts::judge(std::vector<Touch>& touches) {
    const auto writes = [](const Touch& touch) { return touch.writes != 0; };
    const auto isAtomic = [](const Touch& touch) { return touch.isAtomic != 0; };
    if (std::ranges::none_of(touches, writes) || std::ranges::all_of(touches, isAtomic))
        return;
    sortByAddress(touches);
    collectWrites(touches);
    std::size_t first = 0; // the writes before it end before this touch, and so before all later ones
    for (const Touch& touch : touches) {
        while (first < m_writes.size() && m_writes[first]->end() <= touch.begin)
            ++first;
        for (std::size_t i = first; i < m_writes.size() && m_writes[i]->begin < touch.end(); ++i)
            if (m_writes[i]->party != touch.party && m_writes[i]->end() > touch.begin)
                judgePair(touch, *m_writes[i]);
    }
}

void Conflicts::count(const Touch& touch, std::uint64_t& accesses) {
    if (!m_isCounted[touch.event] || accesses == 0)
        ++accesses;
    m_isCounted[touch.event] = true;
}

void Conflicts::judgePair(const Touch& touch, const Touch& write) {
    if (write.isAtomic && (touch.isAtomic || touch.isGuess))
        return;
    if ((touch.releases && write.acquires) || (write.releases && touch.acquires)) {
        count(touch, m_unjudged[touch.site]);
        return;
    }
    if (touch.writes && touch.site < write.site)
        return; // two writes meet twice, and the other meeting counts
    const bool storesSameValue =
        touch.site == write.site && touch.begin == write.begin && m_trace.sites[touch.site].storesConstant;
    Race& race = m_races[{std::uint32_t{touch.site}, std::uint32_t{write.site}, m_trace.slices[touch.event].object(),
                          storesSameValue}];
    const bool isNew = race.count == 0;
    count(touch, race.count);
    if (!isNew)
        return;
    race.access = m_trace.accessAt(touch.event);
    race.write = m_trace.accessAt(write.event);
    race.storesSameValue = storesSameValue;
    race.lacksFlag = race.access.group == race.write.group &&
                     m_trace.barriersBefore(touch.event) != m_trace.barriersBefore(write.event);
}

RaceFindings Conflicts::findings() const {
    RaceFindings findings{.unjudged = m_unjudged};
    for (const auto& entry : m_races)
        findings.races.push_back(entry.second);
    return findings;
}

} // namespace clwb
