#pragma once

#include "core/engine/engine.h"
#include "core/protocol/transport.h"

namespace clwb {

/// Answers requests with an engine in this process. The runner serves one, and `--in-process` uses one directly, for
/// debuggers. A call cannot be stopped, and does not time out.
class LocalEngine : public Transport {
public:
    Json call(std::string_view action, Json body, const CallOptions& options) override;
    bool isAlive() override { return true; }
    void retire() override {}

    Engine& engine() { return m_engine; }

private:
    Engine m_engine;
};

} // namespace clwb
