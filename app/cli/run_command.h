#pragma once

#include "app/cli/invocation.h"
#include "core/studies/run_list.h"

namespace clwb::cli {

// Each returns the exit code.

int printReport(const Report& report, const Invocation& invocation);
/// `clwb run`
int runExperiments(Client& client, const Invocation& invocation, const CallOptions& options);
/// `clwb new`
int printProposal(Client& client, const Invocation& invocation, const CallOptions& options);

int printRuns(const RunList& list, const Invocation& invocation);

} // namespace clwb::cli
