#pragma once

#include "core/capture/listing.h"
#include "core/client/client.h"

#include <set>

namespace clwb::capturing {

/// Runs a kept launch several times, and compares its outputs exactly with what the application got. An output that
/// varies loses its expectation in the job's experiment. All lose theirs if one is always wrong, or if only the
/// `unchanged` buffers would be left to make a run pass. What was found is added to `chosen`.
void replayLaunch(Client& client, Job& job, const std::set<std::string>& unchanged, const CallOptions& calls,
                  ChosenLaunch& chosen);

} // namespace clwb::capturing
