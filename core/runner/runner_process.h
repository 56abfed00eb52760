#pragma once

#include "core/base/child_process.h"
#include "core/runner/framing.h"
#include "core/runner/transport.h"

#include <memory>

namespace clwb {

struct RunnerCommand {
    std::vector<std::string> arguments; ///< such as {"/usr/bin/clwb", "serve"}
    Environment environment;
};

/// An engine in a child process, started when first needed and again after it ends. Only ending a process stops an
/// endless kernel, and only a process contains a wild write. Use it from one thread.
class RunnerProcess : public Transport {
public:
    explicit RunnerProcess(RunnerCommand command);

    Json call(Action action, const Json& body, const CallOptions& options) override;
    bool isAlive() override;
    void retire() override;

private:
    void start();
    Json exchange(std::string_view request, const CallOptions& options);
    bool readErrors();
    [[noreturn]] void failAfterDeath();

    RunnerCommand m_command;
    std::unique_ptr<ChildProcess> m_child;
    FrameReader m_reader;
    bool m_greeted = false;
    std::string m_stage;
    std::string m_errors; ///< the end of its standard error during this call
};

} // namespace clwb
