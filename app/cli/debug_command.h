#pragma once

#include "app/cli/shared_options.h"

#include <cstdint>

namespace clwb::cli {

struct DebugOptions {
    CommonOptions common;
    DeviceOptions device;
    ExperimentOptions experiment;
    std::string file;
    std::optional<std::string> item;    ///< X[,Y[,Z]]
    std::optional<std::string> element; ///< RESULT[INDEX]
    std::optional<std::size_t> step;
    std::optional<std::uint64_t> pass;
    bool onlyItem = false;
    std::uint64_t fromStep = 0;
};

/// `clwb debug`. Returns the exit code, or throws a Failure.
int perform(const DebugOptions& options);

} // namespace clwb::cli
