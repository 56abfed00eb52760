#include "core/profile/site_tally.h"

#include <algorithm>
#include <bit>

namespace clwb::profiling {
namespace {

using recording_layout::Event;
using recording_layout::Part;

struct LaneEvent {
    std::uint32_t site = 0;
    std::uint32_t context = 0;
    std::uint32_t occurrence = 0; ///< of this site and context in this lane; above 0 only in a loop made with goto
    std::uint32_t lane = 0;
    const Event* event = nullptr;
};
using LaneEvents = std::span<const LaneEvent>;

/// Splits the events into runs of neighbours with equal keys.
std::vector<LaneEvents> runsOf(LaneEvents events, auto key) {
    std::vector<LaneEvents> runs;
    for (std::size_t begin = 0, end = 0; begin < events.size(); begin = end) {
        while (end < events.size() && key(events[end]) == key(events[begin]))
            ++end;
        runs.push_back(events.subspan(begin, end - begin));
    }
    return runs;
}

bool touchesMemory(const Site& site) {
    return (site.kind == SiteKind::Access || site.kind == SiteKind::Pixel) && site.space != AddressSpace::Private &&
           (site.reads || site.writes);
}

/// The lanes of a vector that the site uses, as a mask that fits its number of lanes.
std::uint32_t usedLanesOf(const Site& site) {
    return site.lanes == 0 || site.lanes > 16 ? 0 : site.laneMask & ((1u << site.lanes) - 1);
}

std::uint64_t usedBytesOf(const Site& site, std::uint64_t wholeBytes) {
    const std::uint32_t mask = usedLanesOf(site);
    return mask == 0 ? wholeBytes : wholeBytes / site.lanes * static_cast<unsigned>(std::popcount(mask));
}

/// Adds one set of lanes to the tallies.
class SetCounter {
public:
    SetCounter(const InstrumentedKernel& kernel, const CountedLaunch& counted, const HardwareModel& model,
               std::span<const CountedLaunch::Item> lanes, double weight)
        : m_kernel(kernel), m_counted(counted), m_model(model), m_lanes(lanes), m_weight(weight) {}

    void addTo(std::vector<SiteTally>& tallies) const {
        const std::vector<LaneEvent> events = sortedEvents();
        std::vector<LaneEvents> eventsOfSite(tallies.size());
        for (const LaneEvents run : runsOf(events, [](const LaneEvent& event) { return event.site; }))
            eventsOfSite[run.front().site] = run;
        for (std::uint32_t site = 1; site < tallies.size(); ++site)
            addSite(site, eventsOfSite[site], tallies[site]);
    }

private:
    std::uint32_t countOf(std::size_t lane, std::uint32_t site) const {
        return site < m_lanes[lane].counts.size() ? m_lanes[lane].counts[site] : 0;
    }

    /// The events of one request come to stand together, in the order of their lanes.
    std::vector<LaneEvent> sortedEvents() const {
        std::vector<LaneEvent> events;
        for (std::uint32_t lane = 0; lane < m_lanes.size(); ++lane)
            for (const Event& event : m_lanes[lane].events) {
                if (event.site() >= m_kernel.sites.size() ||
                    (event.part() != Part::Main && event.part() != Part::Refused))
                    continue;
                const Site& site = m_kernel.sites[event.site()];
                if (site.kind == SiteKind::Branch || touchesMemory(site))
                    events.push_back({event.site(), event.context(), 0, lane, &event});
            }
        const auto place = [](const LaneEvent& event) { return std::uint64_t{event.site} << 32 | event.context; };
        std::ranges::stable_sort(events, {}, place);
        bool repeats = false;
        for (std::size_t i = 1; i < events.size(); ++i)
            if (place(events[i]) == place(events[i - 1]) && events[i].lane == events[i - 1].lane) {
                events[i].occurrence = events[i - 1].occurrence + 1;
                repeats = true;
            }
        if (repeats)
            std::ranges::stable_sort(events, {},
                                     [&](const LaneEvent& event) { return std::pair(place(event), event.occurrence); });
        return events;
    }

    void addSite(std::uint32_t number, LaneEvents events, SiteTally& tally) const {
        const Site& site = m_kernel.sites[number];
        double executions = 0;
        std::uint32_t busiestLane = 0;
        for (std::uint32_t lane = 0; lane < m_lanes.size(); ++lane) {
            executions += countOf(lane, number);
            if (countOf(lane, number) > countOf(busiestLane, number))
                busiestLane = lane;
        }
        if (executions == 0)
            return;
        if (touchesMemory(site))
            addBytes(number, events, tally);

        std::vector<LaneEvents> requests;
        if (!site.isCollective)
            requests =
                runsOf(events, [](const LaneEvent& event) { return std::pair(event.context, event.occurrence); });
        double runs = std::max<double>(countOf(busiestLane, number), static_cast<double>(requests.size()));
        if (!requests.empty() && countOf(busiestLane, number) > m_counted.eventsPerSite) {
            // The busiest lane's events end first. A request that it has no event in may lack other lanes too.
            tally.isThinned = true;
            std::erase_if(requests, [&](LaneEvents request) {
                return std::ranges::find(request, busiestLane, &LaneEvent::lane) == request.end();
            });
            double lanesSeen = 0;
            for (const LaneEvents request : requests)
                lanesSeen += static_cast<double>(request.size());
            if (lanesSeen > 0)
                runs = std::max(runs, executions * static_cast<double>(requests.size()) / lanesSeen);
        }
        tally.executions += m_weight * executions;
        tally.runsOfSets += m_weight * runs;
        tally.lanesOfSets += m_weight * runs * static_cast<double>(m_lanes.size());

        for (const LaneEvents request : requests) {
            const double weight = m_weight * runs / static_cast<double>(requests.size());
            const auto differs = [&](const LaneEvent& lane) {
                return lane.event->outcome() != request.front().event->outcome();
            };
            if (site.kind == SiteKind::Access)
                addRequest(site, request, weight, tally);
            else if (site.kind == SiteKind::Branch && std::ranges::any_of(request, differs))
                tally.divergentRuns += weight;
        }
    }

    /// Private if the event touches no memory that counts.
    AddressSpace spaceOf(const Site& site, const Event& event) const {
        if (event.part() == Part::Refused)
            return AddressSpace::Private;
        if (site.space != AddressSpace::Generic)
            return site.space;
        const AddressSpace space =
            event.object() < m_kernel.objects.size() ? m_kernel.objects[event.object()].space : AddressSpace::Private;
        return space == AddressSpace::Generic ? AddressSpace::Private : space;
    }

    std::uint64_t bytesOf(const Site& site, const Event& event) const {
        if (site.kind == SiteKind::Pixel)
            return event.object() < m_counted.memories.size() ? m_counted.memories[event.object()].pixelBytes : 0;
        return site.isCollective ? event.context() : usedBytesOf(site, site.bytes > 0 ? site.bytes : event.bytes());
    }

    /// Each event stands for its share of its lane's executions.
    void addBytes(std::uint32_t number, LaneEvents events, SiteTally& tally) const {
        const Site& site = m_kernel.sites[number];
        std::vector<std::uint64_t> seen(m_lanes.size());
        for (const LaneEvent& event : events)
            ++seen[event.lane];
        for (const LaneEvent& event : events) {
            const AddressSpace space = spaceOf(site, *event.event);
            const std::uint64_t count = countOf(event.lane, number);
            // A generic pointer leaves no event when it points to private memory.
            const std::uint64_t examined = site.space == AddressSpace::Generic
                                               ? std::max(seen[event.lane], std::min(count, m_counted.eventsPerSite))
                                               : seen[event.lane];
            if (space != AddressSpace::Private)
                tally.accesses[space].bytes += m_weight * static_cast<double>(bytesOf(site, *event.event)) *
                                               static_cast<double>(count) / static_cast<double>(examined);
        }
        if (site.kind == SiteKind::Access && site.space != AddressSpace::Generic && !site.isCollective)
            for (std::size_t lane = 0; lane < m_lanes.size(); ++lane)
                if (seen[lane] == 0)
                    tally.accesses[site.space].bytes +=
                        m_weight * countOf(lane, number) * static_cast<double>(usedBytesOf(site, site.bytes));
    }

    void appendLane(const Site& site, const LaneEvent& lane, SetRequest& request) const {
        const Event& event = *lane.event;
        const RecordedMemory& memory = m_counted.memories[event.object()];
        const auto whole = static_cast<std::uint32_t>(
            std::min(site.bytes > 0 ? site.bytes : event.bytes(), recording_layout::mostValueBytes));
        const std::uint32_t mask = std::max(usedLanesOf(site), 1u);
        const std::uint32_t partBytes = usedLanesOf(site) == 0 ? whole : whole / site.lanes;
        for (std::uint32_t part = 0; partBytes > 0 && mask >> part != 0; ++part) {
            if ((mask >> part & 1) == 0)
                continue;
            if (part > 0 && (mask >> (part - 1) & 1) != 0)
                request.back().bytes += partBytes;
            else
                request.push_back(
                    {lane.lane, memory.allocation,
                     static_cast<std::int64_t>(memory.offsetBytes) + event.offset() + std::int64_t{part} * partBytes,
                     partBytes});
        }
    }

    void addRequest(const Site& site, LaneEvents lanes, double weight, SiteTally& tally) const {
        for (const AddressSpace space : {AddressSpace::Global, AddressSpace::Constant, AddressSpace::Local}) {
            if (site.space != space && site.space != AddressSpace::Generic)
                continue;
            SetRequest request;
            std::uint32_t object = unknownObject;
            for (const LaneEvent& lane : lanes) {
                const Event& event = *lane.event;
                if (spaceOf(site, event) != space || event.object() <= nullObject || event.offset() < 0 ||
                    event.object() >= std::min(m_counted.memories.size(), m_kernel.objects.size()))
                    continue;
                if (request.empty())
                    object = event.object();
                appendLane(site, lane, request);
            }
            if (request.empty())
                continue;
            SimilarRequests& similar = tally.accesses[space].byCost[costOf(request, space, m_model)];
            similar.count += weight;
            if (request.size() > similar.example.size()) {
                similar.example = std::move(request);
                similar.object = object;
            }
        }
    }

    const InstrumentedKernel& m_kernel;
    const CountedLaunch& m_counted;
    const HardwareModel& m_model;
    std::span<const CountedLaunch::Item> m_lanes;
    double m_weight;
};

} // namespace

double AccessTally::requests() const {
    double sum = 0;
    for (const auto& [cost, similar] : byCost)
        sum += similar.count;
    return sum;
}

double AccessTally::totalCost() const {
    double sum = 0;
    for (const auto& [cost, similar] : byCost)
        sum += similar.count * cost.actual;
    return sum;
}

double AccessTally::totalLeastCost() const {
    double sum = 0;
    for (const auto& [cost, similar] : byCost)
        sum += similar.count * cost.least;
    return sum;
}

const SimilarRequests& AccessTally::typical() const {
    const auto total = [](const auto& entry) { return entry.second.count * entry.first.actual; };
    return std::ranges::max_element(byCost, {}, total)->second;
}

std::vector<SiteTally> tallySites(const InstrumentedKernel& kernel, const CountedLaunch& counted,
                                  const HardwareModel& model) {
    std::vector<SiteTally> tallies(kernel.sites.size());
    for (const CountedLaunch::Group& group : counted.groups)
        for (std::size_t first = 0; group.weight > 0 && first < group.items.size(); first += model.lanes) {
            const std::size_t lanes = std::min<std::size_t>(model.lanes, group.items.size() - first);
            SetCounter(kernel, counted, model, std::span(group.items).subspan(first, lanes), group.weight)
                .addTo(tallies);
        }
    return tallies;
}

} // namespace clwb::profiling
