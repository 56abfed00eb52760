#include "core/trace/recording.h"

#include <algorithm>
#include <cmath>

namespace clwb {

bool PlainDifference::isOfRoundingSize() const {
    const double ours = recorded.real(), theirs = plain.real();
    if (!isFloating(kind) || !std::isfinite(ours) || !std::isfinite(theirs))
        return false;
    const double share = kind == ScalarKind::Half ? 4e-3 : kind == ScalarKind::Float ? 1e-5 : 1e-13;
    return std::abs(ours - theirs) <= share * std::max(std::abs(ours), std::abs(theirs));
}

bool isStepSite(const Site& site) {
    return site.kind == SiteKind::Entry || site.kind == SiteKind::Statement || site.kind == SiteKind::Resumption;
}

std::uint64_t stepsAmong(std::span<const recording_layout::Event> events, std::span<const Site> sites) {
    return static_cast<std::uint64_t>(std::ranges::count_if(events, [&](const recording_layout::Event& event) {
        return event.site() < sites.size() && isStepSite(sites[event.site()]);
    }));
}

} // namespace clwb
