#pragma once

#include "app/layer/driver.h"

namespace clwb::capturing {

/// Lists every command that moves memory.
void hookTransfers(cl_icd_dispatch& calls);

} // namespace clwb::capturing
