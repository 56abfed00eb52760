#pragma once

#include "core/engine/engine.h"
#include "core/protocol/transport.h"

namespace clwb {

/// An engine in this very process. The runner serves one, and `--in-process` uses one directly, for debuggers. It
/// cannot stop or time out.
class LocalEngine : public Transport {
public:
    Json call(Action action, const Json& body, const CallOptions& options) override;
    bool isAlive() override { return true; }
    void retire() override {}

    Engine& engine() { return m_engine; }

private:
    Engine m_engine;
};

/// Answers requests on standard input and output, and ends the process when its input closes, even while a kernel runs.
[[noreturn]] void serve();

} // namespace clwb
