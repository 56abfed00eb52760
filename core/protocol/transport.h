#pragma once

#include "core/protocol/messages.h"

#include <chrono>
#include <memory>
#include <stop_token>

namespace clwb {

struct CallOptions {
    ProgressSink progress; ///< may be empty; called on the calling thread
    std::stop_token stop;
    std::optional<std::chrono::duration<double>> timeout;

    /// What is left of these once some of the time has been spent.
    CallOptions after(std::chrono::duration<double> spent) const {
        return {progress, stop, timeout ? std::optional(*timeout - spent) : std::nullopt};
    }
};

/// A way to an engine.
class Transport {
public:
    virtual ~Transport() = default;

    /// Blocks until the reply. A crash, a timeout, a stop and a malformed reply each throw their own Failure.
    virtual Json call(Action action, const Json& body, const CallOptions& options) = 0;
    /// Whether the engine of the last call is still there, with its values.
    virtual bool isAlive() = 0;
    /// Makes the next call start with a fresh engine, where that is possible.
    virtual void retire() = 0;
    /// Empty unless the engine is on another machine.
    virtual std::string host() const { return {}; }
    /// A way to one more engine with the same drivers and the same driver cache, or null.
    virtual std::unique_ptr<Transport> another() const { return nullptr; }
};

} // namespace clwb
