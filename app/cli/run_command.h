#pragma once

#include "app/cli/shared_options.h"
#include "core/report/coverage.h"

namespace clwb::cli {

struct RunOptions {
    CommonOptions common;
    DeviceOptions device;
    ExperimentOptions experiment;
    std::vector<std::string> files;
    std::optional<std::size_t> samples;
    bool cold = false;
    std::optional<SanitizeMethod> sanitize;
    bool strict = false; ///< `unverified` exits with 1
    bool watch = false;
    bool allDevices = false;
    std::string against;            ///< a device
    std::vector<std::string> saves; ///< BUFFER=FILE
    std::string trace;              ///< a file
    std::string junit;              ///< a file
};

/// `clwb run`. Returns the exit code, or throws a Failure.
int perform(const RunOptions& options);

} // namespace clwb::cli
