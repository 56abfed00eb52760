#pragma once

#include "app/cli/shared_options.h"

namespace clwb::cli {

struct CodeOptions {
    CommonOptions common;
    DeviceOptions device;
    ExperimentOptions experiment;
    std::string file;
};

/// `clwb code`. Returns the exit code, or throws a Failure.
int perform(const CodeOptions& options);

} // namespace clwb::cli
