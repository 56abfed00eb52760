#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clwb::cli {

/// The options of every command that uses an engine.
struct CommonOptions {
    bool json = false;
    bool inProcess = false;
    std::vector<std::string> hosts; ///< as remoteRunner() takes them; none for this machine. Only a sweep takes several
    bool copyClwb = false;
};

/// The options of the commands that work on a device.
struct DeviceOptions {
    std::string selector;
    std::optional<double> timeoutSeconds;
};

/// The options that change an experiment as it is loaded.
struct ExperimentOptions {
    std::vector<std::string> settings; ///< NAME=VALUE
    std::string kernel;                ///< of a kernel file
    std::string buildOptions;
};

} // namespace clwb::cli
