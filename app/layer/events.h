#pragma once

#include "app/layer/driver.h"

namespace clwb::capturing {

/// The application gets `last` as the event of a kept launch, so that whatever it orders after the launch also comes
/// after the copies of its outputs. Questions about that event are answered for `launch`. This retains both.
void standIn(cl_event last, cl_event launch) noexcept;

/// Hides the layer's profiling and its stand-ins, and collects times when the application waits.
void hookEvents(cl_icd_dispatch& calls);

} // namespace clwb::capturing
