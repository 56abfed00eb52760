#pragma once

#include "core/client/client.h"

namespace clwb {

/// Makes the last run's results the job's only expectations. Throws a Failure if they are too large to send, or gone.
void expectResults(Job& job, Client& client, const Report& report, const CallOptions& options);

/// Runs the job on another device first, and then on its own with those results as the expectations. It returns at the
/// verdict; call Client::refine() for the timing.
Report runAgainst(Client& client, Job job, const std::string& otherDevice, const CallOptions& options);

} // namespace clwb
