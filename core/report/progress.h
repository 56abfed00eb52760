#pragma once

#include <functional>
#include <optional>
#include <string>

namespace clwb {

struct Progress {
    std::string stage; ///< completes "while …": "building the kernel"
    std::optional<double> fraction;
};

using ProgressSink = std::function<void(const Progress&)>;

/// The stage in which drivers are loaded, where a crash or a hang is theirs and not the kernel's.
constexpr const char* listingStage = "listing the devices";

} // namespace clwb
