#pragma once

#include "app/cli/shared_options.h"

namespace clwb::cli {

struct SweepOptions {
    CommonOptions common;
    DeviceOptions device;
    ExperimentOptions experiment;
    std::string file;
    bool csv = false;
    bool cold = false;
    std::string param = "N";
};

/// `clwb sweep`. Returns the exit code, or throws a Failure.
int perform(const SweepOptions& options);

} // namespace clwb::cli
