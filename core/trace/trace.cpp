#include "core/trace/trace.h"

namespace clwb {

std::uint64_t Trace::longestItem() const {
    std::uint64_t longest = 0;
    for (std::size_t group = 0; group < groups.size(); ++group)
        for (std::size_t item = 0; item < itemsPerGroup; ++item)
            longest = std::max(longest, eventCount(group, item));
    return longest;
}

std::uint64_t Trace::cutItems() const {
    std::uint64_t count = 0;
    for (std::size_t group = 0; group < groups.size(); ++group)
        for (std::size_t item = 0; item < itemsPerGroup; ++item)
            count += isCut(group, item) ? 1 : 0;
    return count;
}

TracedAccess Trace::accessAt(std::size_t index) const {
    const TraceEvent& event = slices[index];
    const std::size_t slice = index / (eventsPerItem + 1);
    return {event.site, event.object(), event.offsetBytes(), groups[slice / itemsPerGroup], slice % itemsPerGroup};
}

std::size_t Trace::barriersBefore(std::size_t index) const {
    std::size_t count = 0;
    for (std::size_t i = index - index % (eventsPerItem + 1) + 1; i < index; ++i)
        count += siteOf(slices[i]).kind == SiteKind::Barrier ? 1 : 0;
    return count;
}

} // namespace clwb
