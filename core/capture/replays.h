#pragma once

#include "core/capture/listing.h"
#include "core/client/client.h"

namespace clwb::capturing {

/// Runs a kept launch several times, and compares its outputs bit for bit with what the application got. An output that
/// is not the same each time loses its expectation in the job's experiment. What was found is added to `chosen`.
void replayLaunch(Client& client, Job& job, const CallOptions& calls, ChosenLaunch& chosen);

} // namespace clwb::capturing
