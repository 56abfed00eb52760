#pragma once

#include "app/cli/shared_options.h"

namespace clwb::cli {

struct ExportOptions {
    CommonOptions common;
    DeviceOptions device;
    ExperimentOptions experiment;
    std::string file;
    std::string language;
    std::string outFolder;
    bool force = false;
};

/// `clwb export`. Returns the exit code, or throws a Failure.
int perform(const ExportOptions& options);

} // namespace clwb::cli
