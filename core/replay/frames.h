#pragma once

#include "core/replay/recorded_group.h"
#include "core/replay/value_display.h"

namespace clwb::replaying {

// The call stack and its variables. Every moment must exist.

/// For each call on the stack, the step that it is at. The innermost call comes first.
std::vector<Index> frameSteps(const ItemIndex& index, Index step);

/// The variables that a step's site can name, outermost first.
std::vector<const OutlineVariable*> variablesInScope(const InstrumentedKernel& kernel, const Site& site);

/// A private variable after the moment's step.
ShownValue showVariable(const RecordedGroup& group, Moment moment, std::uint32_t object);

std::vector<ShownFrame> showStack(const RecordedGroup& group, Moment moment);

/// See Replay::valueOf(). A path may also lead into local memory, and through a pointer to private or local memory.
std::optional<ShownValue> showPath(const RecordedGroup& group, Moment moment, const std::string& path,
                                   std::size_t frame, PartLimit limit = PartLimit::ForTree);

/// See Replay::lastSettingOf().
std::optional<Index> lastSettingStep(const RecordedGroup& group, Moment moment, const std::string& path,
                                     std::size_t frame);

} // namespace clwb::replaying
