#include "core/trace/unwritten_reads.h"

#include <map>

namespace clwb {
namespace {

/// An exchange reads too, but it is also the usual way to give an atomic variable its first value.
bool needsEarlierValue(const Site& site) {
    return site.reads &&
           !(site.isAtomic && (site.text.starts_with("atomic_xchg") || site.text.starts_with("atom_xchg") ||
                               site.text.starts_with("atomic_exchange")));
}

/// A phase is the time from one barrier to the next. Phases are numbered on through all groups, so that a new group
/// needs no clearing of what the last one wrote.
class UnwrittenSearch {
public:
    explicit UnwrittenSearch(const Trace& trace) : m_trace(trace), m_bytesOfObject(trace.placements.size()) {}

    void judgeGroup(std::size_t group) {
        std::vector<std::span<const TraceEvent>> rest(m_trace.itemsPerGroup), inPhase(m_trace.itemsPerGroup);
        for (std::size_t item = 0; item < rest.size(); ++item)
            rest[item] = m_trace.eventsOf(group, item);
        m_groupStart = m_phase + 1;
        for (bool goesOn = true; goesOn;) {
            goesOn = false;
            ++m_phase;
            for (std::uint32_t item = 0; item < rest.size(); ++item) {
                const std::size_t length = noteStores(rest[item], item);
                const bool reachesBarrier = length < rest[item].size();
                if (!reachesBarrier && m_trace.isCut(group, item))
                    return;
                inPhase[item] = rest[item].first(length);
                rest[item] = rest[item].subspan(length + (reachesBarrier ? 1 : 0));
                goesOn = goesOn || reachesBarrier;
            }
            for (std::uint32_t item = 0; item < rest.size(); ++item)
                judgeItem(inPhase[item], item);
        }
    }

    std::vector<UnwrittenRead> found() const {
        std::vector<UnwrittenRead> reads;
        for (const auto& entry : m_found)
            reads.push_back(entry.second);
        return reads;
    }

private:
    static constexpr std::uint32_t nobody = UINT32_MAX, several = UINT32_MAX - 1;

    /// The two items matter only during `firstPhase`.
    struct Byte {
        std::uint32_t firstPhase = 0;      ///< in which it was written
        std::uint32_t storedBy = nobody;   ///< the item that writes it without reading it, at any time in the phase
        std::uint32_t lastWriter = nobody; ///< among the events judged so far
    };

    /// The bytes that an event spans. Empty unless it is an access to local memory.
    std::span<Byte> bytesOf(const Site& site, const TraceEvent& event) {
        constexpr std::uint64_t largestLocalMemory = std::uint64_t{1} << 26;
        const std::uint64_t end = event.offsetBytes() + event.bytes;
        if (site.kind != SiteKind::Access || m_trace.placementOf(event).space != AddressSpace::Local ||
            end > largestLocalMemory)
            return {};
        std::vector<Byte>& bytes = m_bytesOfObject[event.object()];
        if (bytes.size() < end)
            bytes.resize(end);
        return std::span(bytes).subspan(event.offsetBytes(), event.bytes);
    }

    template <class Visit>
    void forEachByte(const Site& site, const TraceEvent& event, Visit visit) {
        if (const std::span<Byte> bytes = bytesOf(site, event); !bytes.empty())
            forEachByteRun(site, event.bytes, [&](std::uint32_t first, std::uint32_t count) {
                for (Byte& byte : bytes.subspan(first, count))
                    visit(byte);
            });
    }

    void noteWrite(Byte& byte) const {
        if (byte.firstPhase < m_groupStart)
            byte = {m_phase};
    }

    /// Returns how many of the events come before the next barrier.
    std::size_t noteStores(std::span<const TraceEvent> events, std::uint32_t item) {
        for (std::size_t i = 0; i < events.size(); ++i) {
            const Site& site = m_trace.siteOf(events[i]);
            if (site.kind == SiteKind::Barrier)
                return i;
            if (site.writes && !needsEarlierValue(site))
                forEachByte(site, events[i], [&](Byte& byte) {
                    noteWrite(byte);
                    byte.storedBy = byte.storedBy == nobody || byte.storedBy == item ? item : several;
                });
        }
        return events.size();
    }

    bool isWrittenFor(const Byte& byte, std::uint32_t item) const {
        return byte.firstPhase >= m_groupStart && (byte.firstPhase < m_phase || byte.lastWriter == item ||
                                                   (byte.storedBy != nobody && byte.storedBy != item));
    }

    void judgeItem(std::span<const TraceEvent> events, std::uint32_t item) {
        for (const TraceEvent& event : events) {
            const Site& site = m_trace.siteOf(event);
            if (needsEarlierValue(site))
                judgeRead(site, event, item);
            if (site.writes)
                forEachByte(site, event, [&](Byte& byte) {
                    noteWrite(byte);
                    byte.lastWriter = item;
                });
        }
    }

    void judgeRead(const Site& site, const TraceEvent& event, std::uint32_t item) {
        std::uint32_t all = 0, written = 0;
        forEachByte(site, event, [&](const Byte& byte) {
            ++all;
            written += isWrittenFor(byte, item) ? 1 : 0;
        });
        if (written == all || (site.isRecord && written > 0))
            return;
        UnwrittenRead& read = m_found[{event.site, event.object()}];
        if (read.count++ == 0)
            read.first = m_trace.accessAt(m_trace.indexOf(event));
    }

    const Trace& m_trace;
    std::vector<std::vector<Byte>> m_bytesOfObject;
    std::uint32_t m_phase = 0;
    std::uint32_t m_groupStart = 0;                                           ///< the current group's first phase
    std::map<std::pair<std::uint32_t, std::uint32_t>, UnwrittenRead> m_found; ///< by site and object
};

} // namespace

std::vector<UnwrittenRead> findUnwrittenReads(const Trace& trace) {
    if (std::ranges::count(trace.placements, AddressSpace::Local, &Placement::space) == 0)
        return {};
    UnwrittenSearch search(trace);
    for (std::size_t group = 0; group < trace.groups.size(); ++group)
        search.judgeGroup(group);
    return search.found();
}

} // namespace clwb
