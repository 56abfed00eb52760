#pragma once

#include "core/client/runner_command.h"
#include "core/platform/child_process.h"
#include "core/protocol/framing.h"
#include "core/protocol/transport.h"

#include <memory>

namespace clwb {

/// An engine in a child process, started when first needed and again after it ends. Only ending a process stops an
/// endless kernel, and only a process contains a wild write. A driver that crashes or hangs while being
/// listed is left out from then on, and the call is made again. Use it from one thread.
class RunnerProcess : public Transport {
public:
    explicit RunnerProcess(RunnerCommand command);
    ~RunnerProcess() override;
    RunnerProcess(const RunnerProcess&) = delete;
    RunnerProcess& operator=(const RunnerProcess&) = delete;

    Json call(std::string_view action, Json body, const CallOptions& options) override;
    bool isAlive() override;
    void retire() override;
    std::string host() const override { return m_command.host; }
    std::unique_ptr<Transport> another() const override;

private:
    void start();
    Json callOnce(const Json& request, const CallOptions& options);
    [[noreturn]] void blameDriver(std::string fault);
    /// Returns the runner's last message, which holds its reply or its failure.
    Json exchange(std::string_view request, const CallOptions& options);
    void waitInQueue(const CallOptions& options);
    void receive(std::string_view bytes);
    void takeGreeting(const Json& message);
    bool readErrors();
    [[noreturn]] void failAfterDeath();

    RunnerCommand m_command;
    std::unique_ptr<ChildProcess> m_child;
    FrameReader m_reader;
    std::optional<std::string> m_preamble; ///< what a remote login has printed, until the runner begins
    bool m_greeted = false;
    std::string m_stage;
    std::string m_crashCause;                     ///< the latest Progress::crashCause of this call
    std::string m_driver;                         ///< the driver library whose devices the runner is listing
    std::map<std::string, std::string> m_leftOut; ///< for each driver library that must not be loaded, what it did
    std::string m_errors;                         ///< the end of the runner's standard error during this call
};

} // namespace clwb
