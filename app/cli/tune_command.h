#pragma once

#include "app/cli/shared_options.h"

namespace clwb::cli {

struct TuneOptions {
    CommonOptions common;
    DeviceOptions device;
    ExperimentOptions experiment;
    std::string file;
    bool csv = false;
    bool cold = false;
    std::optional<double> budgetSeconds;
    std::optional<std::size_t> jobs;
    std::optional<std::size_t> samples;
    std::size_t runners = 1;
    bool fresh = false;
    std::string bestFile;
};

/// `clwb tune`. Returns the exit code, or throws a Failure.
int perform(const TuneOptions& options);

} // namespace clwb::cli
