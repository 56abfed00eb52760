#pragma once

#include "app/cli/shared_options.h"
#include "core/client/client.h"
#include "core/client/runner_command.h"

namespace clwb::cli {

struct Connection {
    Client client;
    CallOptions calls; ///< the timeout, and a stop that Ctrl+C requests so that a report is still printed
};

/// A command for each of the options' hosts, or else for this machine. Throws a Failure.
std::vector<RunnerCommand> runnerCommandsOf(const CommonOptions& options);

/// Connects to the engine that the options choose: in a runner, on another host, or in this process. Call it once.
/// Throws a Failure.
Connection connect(const CommonOptions& options, std::optional<double> timeoutSeconds = {});

} // namespace clwb::cli
