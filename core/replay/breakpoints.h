#pragma once

#include "core/replay/recorded_group.h"

namespace clwb::replaying {

/// See Replay::nextStop(). The moment must exist.
std::optional<Moment> findStop(const RecordedGroup& group, Moment from, const std::vector<Breakpoint>& breakpoints,
                               bool forward);

} // namespace clwb::replaying
