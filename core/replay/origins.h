#pragma once

#include "core/replay/recorded_group.h"

namespace clwb::replaying {

/// See Replay::originOf(). The moment must exist.
Origin findOrigin(const RecordedGroup& group, Moment moment, const ShownAccess& read);

} // namespace clwb::replaying
