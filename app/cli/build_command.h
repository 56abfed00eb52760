#pragma once

#include "app/cli/shared_options.h"

namespace clwb::cli {

struct BuildOptions {
    CommonOptions common;
    DeviceOptions device;
    std::string file;
    std::string buildOptions;
};

/// `clwb build`. Returns the exit code, or throws a Failure.
int perform(const BuildOptions& options);

} // namespace clwb::cli
