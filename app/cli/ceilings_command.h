#pragma once

#include "app/cli/shared_options.h"

namespace clwb::cli {

struct CeilingsOptions {
    CommonOptions common;
    DeviceOptions device;
};

/// `clwb ceilings`. Returns the exit code, or throws a Failure.
int perform(const CeilingsOptions& options);

} // namespace clwb::cli
