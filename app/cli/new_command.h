#pragma once

#include "app/cli/shared_options.h"

namespace clwb::cli {

struct NewOptions {
    CommonOptions common;
    DeviceOptions device;
    ExperimentOptions experiment;
    std::string file;
};

/// `clwb new`. Returns the exit code, or throws a Failure.
int perform(const NewOptions& options);

} // namespace clwb::cli
