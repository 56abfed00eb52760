#pragma once

#include "core/base/json.h"
#include "core/report/diagnostic.h"
#include "core/report/progress.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <stop_token>

namespace clwb {

struct CallOptions {
    ProgressSink progress; ///< may be empty; called on the calling thread
    std::stop_token stop;
    std::optional<std::chrono::duration<double>> timeout; ///< it starts anew whenever a loop gets further
    /// When that last happened. Copies share it.
    std::shared_ptr<std::atomic<std::chrono::steady_clock::time_point>> loopAdvancedAt =
        std::make_shared<std::atomic<std::chrono::steady_clock::time_point>>();

    /// The part of the time spent that counts towards the timeout.
    std::chrono::duration<double> charged(std::chrono::duration<double> spent) const {
        return std::min<std::chrono::duration<double>>(spent,
                                                       std::chrono::steady_clock::now() - loopAdvancedAt->load());
    }
    /// The same options, with this timeout unless they have one.
    CallOptions withTimeoutOr(std::chrono::duration<double> fallback) const {
        return {progress, stop, timeout.value_or(fallback), loopAdvancedAt};
    }

    /// The same options, with the timeout shortened by the time already spent.
    CallOptions after(std::chrono::duration<double> spent) const {
        return {progress, stop, timeout ? std::optional(*timeout - charged(spent)) : std::nullopt, loopAdvancedAt};
    }
};

/// Carries requests to an engine and its replies back, as JSON. Client gives them their types.
class Transport {
public:
    virtual ~Transport() = default;

    /// Blocks until the reply comes. Throws a Failure if the engine refuses the request, and a different Failure for
    /// each of a crash, a timeout, a stop and a malformed message.
    virtual Json call(std::string_view action, Json body, const CallOptions& options) = 0;
    /// Whether the engine of the last call is still there, with its values.
    virtual bool isAlive() = 0;
    /// Makes the next call start with a fresh engine, where that is possible.
    virtual void retire() = 0;
    /// Empty unless the engine is on another machine.
    virtual std::string host() const { return {}; }
    /// A transport to a second engine with the same drivers and driver cache. Null if there cannot be one.
    virtual std::unique_ptr<Transport> another() const { return nullptr; }
};

} // namespace clwb
