#pragma once

#include "core/studies/point_runner.h"
#include "core/studies/sweeps.h"

namespace clwb {

/// Settles a sweep's winner on one device. A brief measurement can be fast by chance, the machine's speed drifts, and a
/// kernel with a race may be wrong only in some runs. So the fastest points and the untuned experiment are verified
/// again and timed in turn, and the winner is verified once more by an ordinary run. Throws a Failure if that is
/// interrupted.
void confirmFastestPoints(Tuning& tuning, PointRunner& runner, const CallOptions& options,
                          const OnUpdate<Tuning>& onUpdate);

} // namespace clwb
