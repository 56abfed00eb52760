#pragma once

#include "core/instrument/device_layout.h"

#include <algorithm>
#include <span>

namespace clwb {

using TraceEvent = device_layout::Event;

/// The memory behind an object of an instrumented kernel. Two parameters may be one buffer, or overlapping regions.
struct Placement {
    AddressSpace space = AddressSpace::Private;
    std::uint32_t memory = 0; ///< the same number for the same allocation, below device_layout::mostObjects
    std::uint64_t offsetBytes = 0;
};

/// One access of one work-item.
struct TracedAccess {
    std::uint32_t site = 0;
    std::uint32_t object = 0;
    std::uint64_t offsetBytes = 0; ///< from the object's start
    std::uint64_t group = 0;       ///< the linear id in the launch
    std::uint64_t item = 0;        ///< the linear id in the group
};

/// What some groups of one launch did, laid out as device_layout.h says. It owns neither the sites nor the events.
struct Trace {
    std::span<const Site> sites;
    std::vector<Placement> placements; ///< for each object
    std::vector<std::uint64_t> groups; ///< the linear ids of the traced groups. `group` below is an index into this
    std::uint64_t itemsPerGroup = 0;
    std::uint64_t eventsPerItem = 0;
    std::span<const TraceEvent> slices;

    /// How many events an item had, whether or not they fitted.
    std::uint64_t eventCount(std::size_t group, std::size_t item) const { return slices[sliceOf(group, item)].site; }
    bool isCut(std::size_t group, std::size_t item) const { return eventCount(group, item) > eventsPerItem; }
    std::span<const TraceEvent> eventsOf(std::size_t group, std::size_t item) const {
        return slices.subspan(sliceOf(group, item) + 1, std::min(eventCount(group, item), eventsPerItem));
    }

    /// The most events that one item had.
    std::uint64_t longestItem() const;
    std::uint64_t cutItems() const;

    // An unchecked write may have damaged the trace, so an unknown site or object counts as one that does nothing.
    const Site& siteOf(const TraceEvent& event) const { return sites[event.site < sites.size() ? event.site : 0]; }
    const Placement& placementOf(const TraceEvent& event) const {
        return placements[event.object() < placements.size() ? event.object() : unknownObject];
    }

    /// The position in `slices` of one of its events.
    std::size_t indexOf(const TraceEvent& event) const { return static_cast<std::size_t>(&event - slices.data()); }
    TracedAccess accessAt(std::size_t index) const;
    /// How many barriers the item had passed before the event at this position.
    std::size_t barriersBefore(std::size_t index) const;

private:
    std::size_t sliceOf(std::size_t group, std::size_t item) const {
        return (group * itemsPerGroup + item) * (eventsPerItem + 1);
    }
};

/// Calls `visit(first, count)` for each run of bytes that an access really touches, counted from the access's start.
template <class Visit>
void forEachByteRun(const Site& site, std::uint32_t bytes, Visit visit) {
    const std::uint32_t lanes = std::clamp<std::uint32_t>(site.lanes, 1, 32), laneBytes = bytes / lanes;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        const std::uint32_t first = lane;
        while (lane < lanes && (site.laneMask >> lane & 1) != 0)
            ++lane;
        if (lane > first && laneBytes > 0)
            visit(first * laneBytes, (lane - first) * laneBytes);
    }
}

} // namespace clwb
