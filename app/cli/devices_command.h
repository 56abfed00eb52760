#pragma once

#include "app/cli/shared_options.h"

namespace clwb::cli {

struct DevicesOptions {
    CommonOptions common;
    bool all = false;
    bool markdown = false;
};

/// `clwb devices`. Returns the exit code, or throws a Failure.
int perform(const DevicesOptions& options);

} // namespace clwb::cli
