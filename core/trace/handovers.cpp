#include "core/trace/handovers.h"

namespace clwb {
namespace {

/// The atomics of OpenCL C 2.0 are fences themselves, unless they are relaxed.
bool isFence(const Site& site) {
    if (!site.isAtomic)
        return site.kind == SiteKind::Fence;
    constexpr std::array ordering{"atomic_store", "atomic_exchange", "atomic_compare_exchange", "atomic_fetch_",
                                  "atomic_flag_"};
    return std::ranges::any_of(ordering, [&](const char* name) { return site.text.starts_with(name); }) &&
           site.text.find("memory_order_relaxed") == std::string::npos;
}

bool isGlobalAtomic(const Trace& trace, const TraceEvent& event) {
    return trace.siteOf(event).isAtomic && trace.placementOf(event).space == AddressSpace::Global;
}

} // namespace

void Handovers::BarrierCounts::pass(const Site& site, const TraceEvent& event) {
    if (site.kind != SiteKind::Barrier)
        return;
    ++all;
    global += event.bytes >> 1 & 1;
}

Handovers::Handovers(const Trace& trace)
    : m_trace(trace), m_isPossible(std::ranges::any_of(trace.sites, &Site::isAtomic)),
      m_kernelHasFence(std::ranges::any_of(trace.sites, isFence)) {
    std::ranges::transform(trace.sites, std::back_inserter(m_isFence), isFence);
}

void Handovers::scanGroup(std::size_t group) {
    if (!m_isPossible)
        return;
    m_events.resize(m_trace.itemsPerGroup * m_trace.eventsPerItem);
    const GroupSummary summary = summarize(group);
    for (std::size_t item = 0; item < m_trace.itemsPerGroup; ++item) {
        scanForwards(group, item, summary);
        scanBackwards(group, item);
    }
}

Handovers::GroupSummary Handovers::summarize(std::size_t group) const {
    GroupSummary summary;
    for (std::size_t item = 0; item < m_trace.itemsPerGroup; ++item) {
        BarrierCounts passed;
        for (const TraceEvent& event : m_trace.eventsOf(group, item)) {
            const Site& site = m_trace.siteOf(event);
            passed.pass(site, event);
            summary.hasFence = summary.hasFence || isFenceAt(event);
            if (site.reads && isGlobalAtomic(m_trace, event))
                summary.firstAtomicRead = std::min(summary.firstAtomicRead, passed.all);
            if (site.writes && isGlobalAtomic(m_trace, event) && passed.all > summary.lastAtomicWrite.all)
                summary.lastAtomicWrite = passed;
        }
        if (m_trace.isCut(group, item)) // the release may be in the part that was lost
            summary.lastAtomicWrite = {SIZE_MAX, SIZE_MAX};
    }
    return summary;
}

void Handovers::scanForwards(std::size_t group, std::size_t item, const GroupSummary& summary) {
    OfEvent* to = m_events.data() + item * m_trace.eventsPerItem;
    BarrierCounts passed;
    bool readAtomicInPhase = false, readGlobalAtomic = false;
    for (const TraceEvent& event : m_trace.eventsOf(group, item)) {
        const Site& site = m_trace.siteOf(event);
        passed.pass(site, event);
        // A barrier that orders global memory is a fence too.
        const bool groupReleases = (summary.hasFence && passed.all < summary.lastAtomicWrite.all) ||
                                   passed.global < summary.lastAtomicWrite.global;
        *to++ = {{false, readAtomicInPhase}, {groupReleases, readGlobalAtomic || passed.all > summary.firstAtomicRead}};
        readAtomicInPhase = site.kind != SiteKind::Barrier && (readAtomicInPhase || (site.isAtomic && site.reads));
        readGlobalAtomic = readGlobalAtomic || (site.reads && isGlobalAtomic(m_trace, event));
    }
}

void Handovers::scanBackwards(std::size_t group, std::size_t item) {
    const std::span<const TraceEvent> events = m_trace.eventsOf(group, item);
    const bool mayHaveLostRelease = m_kernelHasFence && m_trace.isCut(group, item);
    bool atomicFollows = mayHaveLostRelease, releaseFollows = mayHaveLostRelease; // before the next barrier
    bool globalAtomicFollows = false, globalReleaseFollows = false;
    for (std::size_t i = events.size(); i-- > 0;) {
        const Site& site = m_trace.siteOf(events[i]);
        OfEvent& to = m_events[item * m_trace.eventsPerItem + i];
        to.inGroup.releases = releaseFollows;
        to.betweenGroups.releases = to.betweenGroups.releases || globalReleaseFollows;
        if (site.kind == SiteKind::Barrier)
            atomicFollows = releaseFollows = false;
        if (site.isAtomic && site.writes) {
            atomicFollows = true;
            globalAtomicFollows = globalAtomicFollows || isGlobalAtomic(m_trace, events[i]);
        }
        if (isFenceAt(events[i])) {
            releaseFollows = atomicFollows;
            globalReleaseFollows = globalAtomicFollows;
        }
    }
}

} // namespace clwb
