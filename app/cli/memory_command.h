#pragma once

#include "app/cli/invocation.h"

namespace clwb::cli {

/// `clwb memory`. Returns the exit code.
int studyMemory(Client& client, const Invocation& invocation, const CallOptions& options);

} // namespace clwb::cli
