#pragma once

#include <functional>
#include <optional>
#include <string>

namespace clwb {

struct Progress {
    std::string stage; ///< completes "while …": "building the kernel"
    std::optional<double> fraction;
    std::string driver; ///< the library being loaded or asked, where a crash or a hang is its own fault
    std::string
        crashCause; ///< why the kernels are likely to crash, if there is a known reason; it holds for the request
    /// "pass 12,000 of 20,000". It is sent only when a loop has got further, and starts a timeout anew.
    std::string pass;
    bool isWaitingInQueue = false; ///< a scheduler has not started the runner yet. Only the client sets it
};

using ProgressSink = std::function<void(const Progress&)>;

} // namespace clwb
