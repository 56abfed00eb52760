#include "app/cli/connection.h"

#include "core/client/remote.h"
#include "core/client/runner_process.h"
#include "core/platform/signals.h"
#include "core/server/local_engine.h"

namespace clwb::cli {

Connection connect(const CommonOptions& options, std::optional<double> timeoutSeconds) {
    CallOptions calls;
    if (timeoutSeconds)
        calls.timeout = std::chrono::duration<double>(*timeoutSeconds);
    if (options.inProcess)
        return {Client(std::make_unique<LocalEngine>()), calls};
    calls.stop = stopOnInterrupt(exitCodeOf(Status::Cancelled));
    if (options.copyClwb)
        copyClwbTo(options.remote, ownExecutable(), calls.stop);
    const RunnerCommand command =
        options.remote.empty() ? RunnerCommand{{ownExecutable(), "serve"}} : remoteRunner(options.remote);
    return {Client(std::make_unique<RunnerProcess>(command)), calls};
}

} // namespace clwb::cli
