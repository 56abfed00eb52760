#pragma once

#include "core/replay/recorded_group.h"

namespace clwb::replaying {

// See Replay::acrossGroup() and Replay::localMemoryAt(). Every moment must exist.

ValueGrid groupGrid(const RecordedGroup& group, Moment moment, const std::string& path, std::size_t frame);

/// The object must be in local memory.
ValueGrid localGrid(const RecordedGroup& group, Moment moment, std::uint32_t object);

} // namespace clwb::replaying
