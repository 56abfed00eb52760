#pragma once

#include "core/replay/recorded_group.h"

namespace clwb::replaying {

// What steps did. Every moment must exist.

/// A Read or a Write.
ShownAccess showAccess(const ItemIndex& index, Index effect);

ShownStep showStep(const RecordedGroup& group, Moment moment);

/// See Replay::lineValuesAt().
std::vector<LineValues> showLineValues(const RecordedGroup& group, Moment moment);

} // namespace clwb::replaying
