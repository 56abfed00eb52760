#include "app/cli/connection.h"

#include "app/cli/terminal.h"
#include "core/client/remote.h"
#include "core/client/runner_process.h"
#include "core/platform/signals.h"
#include "core/server/local_engine.h"

namespace clwb::cli {

std::vector<RunnerCommand> runnerCommandsOf(const CommonOptions& options) {
    std::vector<RunnerCommand> commands;
    for (const std::string& host : options.hosts)
        commands.push_back(remoteRunner(host, ownExecutable()));
    return commands.empty() ? std::vector<RunnerCommand>{{{ownExecutable(), "serve"}}} : commands;
}

Connection connect(const CommonOptions& options, std::optional<double> timeoutSeconds) {
    CallOptions calls;
    if (timeoutSeconds)
        calls.timeout = std::chrono::duration<double>(*timeoutSeconds);
    if (options.inProcess)
        return {Client(std::make_unique<LocalEngine>()), calls};
    calls.stop = stopOnInterrupt(exitCodeOf(Status::Cancelled));
    for (const std::string& host : options.copyClwb ? options.hosts : std::vector<std::string>())
        copyClwbTo(host, ownExecutable(), calls.stop);
    const RunnerCommand command = runnerCommandsOf(options).front();
    if (command.isScheduled)
        calls.progress = [wasWaiting = std::make_shared<bool>()](const Progress& progress) {
            if (std::exchange(*wasWaiting, progress.isWaitingInQueue) || progress.isWaitingInQueue)
                showProgress(progress.isWaitingInQueue ? progress.stage : "");
        };
    return {Client(std::make_unique<RunnerProcess>(command)), calls};
}

} // namespace clwb::cli
