#pragma once

#include "app/cli/invocation.h"

namespace clwb::cli {

/// `clwb export`. Returns the exit code.
int exportExperiment(Client& client, const Invocation& invocation, const CallOptions& options);

} // namespace clwb::cli
