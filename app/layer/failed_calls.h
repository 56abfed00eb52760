#pragma once

#include "app/layer/driver.h"

namespace clwb::capturing {

/// The table that the loader gets. Each of its calls goes on to `hooks`, and lists a failure. A hook that returns an
/// object always gets a place for the error code. Calls that are left null do not pass through the layer.
cl_icd_dispatch withFailuresListed(const cl_icd_dispatch& hooks);

} // namespace clwb::capturing
