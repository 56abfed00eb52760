#pragma once

#include "app/layer/driver.h"

namespace clwb::capturing {

/// Lists every launch, and keeps the chosen ones. Throws if the choice cannot be read.
void hookLaunches(cl_icd_dispatch& calls);

} // namespace clwb::capturing
