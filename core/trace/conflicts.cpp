#include "core/trace/conflicts.h"

namespace clwb {
namespace {

/// Writes that agree in this conflict with the same accesses, apart from those of their own party.
auto likenessOf(const Touch& write) {
    return std::tuple<std::uint64_t, std::uint32_t, std::uint32_t>(
        write.begin, write.bytes, write.site << 2 | write.releases << 1 | write.acquires);
}

} // namespace

/// Of like writes, two from different parties are enough: any access differs in its party from one of them.
void Conflicts::collectWrites(std::span<const Touch> touches) {
    m_writes.clear();
    m_reach.clear();
    std::ranges::copy_if(touches, std::back_inserter(m_writes), [](const Touch& touch) { return touch.writes != 0; });
    const auto isBefore = [](const Touch& a, const Touch& b) {
        if (a.begin != b.begin)
            return a.begin < b.begin;
        return std::pair(likenessOf(a), a.event) < std::pair(likenessOf(b), b.event);
    };
    if (!std::ranges::is_sorted(m_writes, isBefore))
        std::ranges::sort(m_writes, isBefore);
    std::size_t kept = 0;
    for (const Touch& write : m_writes) {
        const auto isLike = [&](std::size_t back) {
            return kept >= back && likenessOf(m_writes[kept - back]) == likenessOf(write);
        };
        if (isLike(1) && (m_writes[kept - 1].party == write.party || isLike(2)))
            continue;
        m_reach.push_back(std::max(write.end(), kept > 0 ? m_reach.back() : 0));
        m_writes[kept++] = write;
    }
    m_writes.resize(kept);
}

void Conflicts::judge(std::span<const Touch> touches) {
    collectWrites(touches);
    if (m_writes.empty())
        return;
    for (const Touch& touch : touches) {
        auto i = static_cast<std::size_t>(std::ranges::upper_bound(m_reach, touch.begin) - m_reach.begin());
        for (; i < m_writes.size() && m_writes[i].begin < touch.end(); ++i)
            if (m_writes[i].party != touch.party && m_writes[i].end() > touch.begin)
                judgePair(touch, m_writes[i]);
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
