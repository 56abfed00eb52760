#include "core/trace/races.h"

#include "core/trace/conflicts.h"
#include "core/trace/handovers.h"

namespace clwb {
namespace {

std::uint64_t addressOf(const Trace& trace, const TraceEvent& event) {
    constexpr int offsetBits = 52;
    const Placement& placement = trace.placementOf(event);
    return (std::uint64_t{placement.memory} << offsetBits) + placement.offsetBytes + event.offsetBytes();
}

/// A site is a guess if some item reads there and soon after swaps the same address. Other items may read there and
/// find no need to swap, as in an atomic minimum.
std::vector<bool> findGuessSites(const Trace& trace) {
    constexpr std::size_t eventsLookedBack = 32;
    std::vector<bool> isGuess(trace.sites.size());
    if (std::ranges::none_of(trace.sites, &Site::isCompareAndSwap))
        return isGuess;
    for (std::size_t slice = 0; slice < trace.groups.size() * trace.itemsPerGroup; ++slice) {
        const auto events = trace.eventsOf(slice / trace.itemsPerGroup, slice % trace.itemsPerGroup);
        for (std::size_t swap = 0; swap < events.size(); ++swap) {
            if (!trace.siteOf(events[swap]).isCompareAndSwap)
                continue;
            const std::uint64_t address = addressOf(trace, events[swap]);
            for (std::size_t i = swap - std::min(swap, eventsLookedBack); i < swap; ++i) {
                const Site& site = trace.siteOf(events[i]);
                const std::uint64_t read = addressOf(trace, events[i]);
                if (site.reads && !site.writes && read < address + events[swap].bytes &&
                    address < read + events[i].bytes)
                    isGuess[events[i].site] = true;
            }
        }
    }
    return isGuess;
}

/// Sorts the accesses into sets within which only the order of one party's own accesses is known: a group between two
/// barriers, a sub-group between two of its barriers, and the global memory of the whole launch.
class RaceSearch {
public:
    explicit RaceSearch(const Trace& trace)
        : m_trace(trace), m_isGuess(findGuessSites(trace)), m_handovers(trace), m_conflicts(trace),
          m_hasSubGroups(std::ranges::count(trace.sites, SiteKind::SubGroupBarrier, &Site::kind) > 0) {}

    RaceFindings run() {
        if (m_trace.groups.size() > 1)
            m_ofLaunch.reserve(m_trace.slices.size());
        for (std::uint32_t group = 0; group < m_trace.groups.size(); ++group) {
            m_handovers.scanGroup(group);
            for (std::uint32_t item = 0; item < m_trace.itemsPerGroup; ++item)
                addItem(group, item);
            judgeGroup();
        }
        m_conflicts.judge(m_ofLaunch);
        return m_conflicts.findings();
    }

private:
    /// An index for each of the two address spaces, which is also its bit in a barrier's flags.
    static constexpr std::size_t local = 0, global = 1;

    /// Only a sub-group's barrier tells which sub-group an item is in.
    std::optional<std::uint32_t> subGroupOf(std::span<const TraceEvent> events) const {
        if (m_hasSubGroups)
            for (const TraceEvent& event : events)
                if (m_trace.siteOf(event).kind == SiteKind::SubGroupBarrier)
                    return event.offset;
        return std::nullopt;
    }

    void addTouches(std::vector<Touch>& to, const TraceEvent& event, std::uint32_t party, Handovers::Sides sides) {
        const Site& site = m_trace.siteOf(event);
        forEachByteRun(site, event.bytes, [&](std::uint32_t first, std::uint32_t count) {
            Touch touch{addressOf(m_trace, event) + first, count, static_cast<std::uint32_t>(m_trace.indexOf(event)),
                        party};
            touch.site = event.site % device_layout::mostSites;
            touch.writes = site.writes;
            touch.isAtomic = site.isAtomic;
            touch.isGuess = m_isGuess[event.site];
            touch.releases = sides.releases;
            touch.acquires = sides.acquires;
            to.push_back(touch);
        });
    }

    void addItem(std::uint32_t group, std::uint32_t item) {
        const std::span<const TraceEvent> events = m_trace.eventsOf(group, item);
        const std::optional<std::uint32_t> subGroup = subGroupOf(events);
        const bool hasLostItsSubGroup = m_hasSubGroups && !subGroup && m_trace.isCut(group, item);
        const auto party = static_cast<std::uint32_t>(subGroup ? m_trace.itemsPerGroup + *subGroup : item);
        std::array<std::size_t, 2> barriers{};
        std::size_t subGroupBarriers = 0;
        for (std::size_t i = 0; i < events.size(); ++i) {
            const TraceEvent& event = events[i];
            const Site& site = m_trace.siteOf(event);
            if (site.kind == SiteKind::Barrier) {
                barriers[local] += event.bytes >> local & 1;
                barriers[global] += event.bytes >> global & 1;
            }
            subGroupBarriers += site.kind == SiteKind::SubGroupBarrier ? 1 : 0;
            const AddressSpace space = m_trace.placementOf(event).space;
            if (site.kind != SiteKind::Access || site.isCollective || !(site.reads || site.writes) ||
                (space != AddressSpace::Local && space != AddressSpace::Global))
                continue;
            const Handovers::OfEvent handovers = m_handovers.at(item, i);
            const std::size_t spaceIndex = space == AddressSpace::Local ? local : global;
            const std::size_t interval = 2 * barriers[spaceIndex] + spaceIndex;
            if (m_ofInterval.size() <= interval)
                m_ofInterval.resize(interval + 1);
            if (!hasLostItsSubGroup)
                addTouches(m_ofInterval[interval], event, party, handovers.inGroup);
            if (subGroup)
                addTouches(m_ofSubGroup[{*subGroup, interval, subGroupBarriers}], event, item, handovers.inGroup);
            if (space == AddressSpace::Global && m_trace.groups.size() > 1)
                addTouches(m_ofLaunch, event, group, handovers.betweenGroups);
        }
    }

    void judgeGroup() {
        for (std::vector<Touch>& touches : m_ofInterval) {
            m_conflicts.judge(touches);
            touches.clear();
        }
        for (auto& entry : m_ofSubGroup)
            m_conflicts.judge(entry.second);
        m_ofSubGroup.clear();
    }

    const Trace& m_trace;
    std::vector<bool> m_isGuess; ///< for each site
    Handovers m_handovers;
    Conflicts m_conflicts;
    bool m_hasSubGroups;
    std::vector<std::vector<Touch>> m_ofInterval; ///< of the current group, alternating between local and global memory
    std::map<std::array<std::size_t, 3>, std::vector<Touch>> m_ofSubGroup;
    std::vector<Touch> m_ofLaunch;
};

} // namespace

RaceFindings findRaces(const Trace& trace) {
    return RaceSearch(trace).run();
}

} // namespace clwb
