#pragma once

#include "core/replay/recorded_group.h"

namespace clwb::replaying {

/// See Replay::loopAt(). The moment must exist. A cell has the value at the end of its pass, but before a for loop's
/// increment, so that the counter stands beside the values that it led to.
std::optional<LoopTable> tabulateLoop(const RecordedGroup& group, Moment moment);

} // namespace clwb::replaying
