#pragma once

#include "app/cli/invocation.h"

namespace clwb::cli {

// Each prints its answer, and returns the exit code.

int tuneExperiment(Client& client, const Invocation& invocation, const CallOptions& options);
int sweepExperiment(Client& client, const Invocation& invocation, const CallOptions& options);
int compareDevices(Client& client, const Invocation& invocation, const CallOptions& options);
int printCeilings(Client& client, const Invocation& invocation, const CallOptions& options);
int printCode(Client& client, const Invocation& invocation, const CallOptions& options);

} // namespace clwb::cli
