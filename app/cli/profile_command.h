#pragma once

#include "app/cli/shared_options.h"
#include "core/profile/profile.h"

namespace clwb::cli {

struct ProfileOptions {
    CommonOptions common;
    DeviceOptions device;
    ExperimentOptions experiment;
    std::string file;
    std::optional<std::size_t> step;
    std::uint64_t pass = 0;
    std::optional<std::uint32_t> lanes; ///< nothing for the device's own number, or else the model's
    HardwareModel model;
    std::vector<std::string> versus; ///< NAME=VALUE
    std::optional<std::size_t> samples;
    bool cold = false;
};

/// `clwb profile`. Returns the exit code, or throws a Failure.
int perform(const ProfileOptions& options);

} // namespace clwb::cli
