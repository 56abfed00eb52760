#pragma once

#include "core/engine/execution.h"

namespace clwb {

/// Asks the driver about the objects of a run whose verdict pass has ended.
LiveObjects describeObjects(const Setup& setup, const Execution& execution, const Program& program);

} // namespace clwb
