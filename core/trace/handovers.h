#pragma once

#include "core/trace/trace.h"

namespace clwb {

/// Where the items of one group may hand data over through fences and atomics, as a lock does, or the last group of a
/// reduction. An access may be ordered before another if a release follows the first and an acquire precedes the
/// second. A release is an atomic write after a fence, and an acquire is any atomic read.
class Handovers {
public:
    struct Sides {
        bool releases = false;
        bool acquires = false;
    };
    struct OfEvent {
        Sides inGroup;       ///< through the item's own atomics, with no barrier in between
        Sides betweenGroups; ///< through atomics in global memory, the item's own or its group's beyond a barrier
    };

    explicit Handovers(const Trace& trace);

    /// Call it for each group before at().
    void scanGroup(std::size_t group);
    OfEvent at(std::size_t item, std::size_t event) const {
        return m_isPossible ? m_events[item * m_trace.eventsPerItem + event] : OfEvent{};
    }

private:
    /// Counts of the barriers that an item has passed.
    struct BarrierCounts {
        std::size_t all = 0;
        std::size_t global = 0;

        void pass(const Site& site, const TraceEvent& event);
    };
    struct GroupSummary {
        bool hasFence = false;
        std::size_t firstAtomicRead = SIZE_MAX; ///< in global memory, by the barriers before it
        BarrierCounts lastAtomicWrite;
    };

    bool isFenceAt(const TraceEvent& event) const { return event.site < m_isFence.size() && m_isFence[event.site]; }
    GroupSummary summarize(std::size_t group) const;
    void scanForwards(std::size_t group, std::size_t item, const GroupSummary& summary);
    void scanBackwards(std::size_t group, std::size_t item);

    const Trace& m_trace;
    bool m_isPossible = false;
    bool m_kernelHasFence = false;
    std::vector<bool> m_isFence; ///< for each site
    std::vector<OfEvent> m_events;
};

} // namespace clwb
