#include "core/trace/recording.h"

#include <algorithm>

namespace clwb {

std::uint64_t stepsAmong(std::span<const recording_layout::Event> events, std::span<const Site> sites) {
    return static_cast<std::uint64_t>(std::ranges::count_if(events, [&](const recording_layout::Event& event) {
        const SiteKind kind = event.site() < sites.size() ? sites[event.site()].kind : SiteKind::Unchecked;
        return kind == SiteKind::Entry || kind == SiteKind::Statement || kind == SiteKind::Resumption;
    }));
}

} // namespace clwb
