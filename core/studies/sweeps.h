#pragma once

#include "core/client/client.h"
#include "core/studies/run_list.h"
#include "core/studies/size_sweep.h"
#include "core/studies/tuning.h"

namespace clwb {

// Many runs of one job. Each tells `onUpdate` of every point, and keeps what it has found when it is stopped. The
// options' timeout is that of one run; without one, the limit follows from how long the runs before it took.

template <class Study>
using OnUpdate = std::function<void(const Study&)>;

/// Doubles a param, from a fraction of its value until the runs get slow or large.
SizeSweep sweepSizes(Client& client, Job job, const std::string& param, const CallOptions& options,
                     const OnUpdate<SizeSweep>& onUpdate);

using RunOnDevice = std::function<Report(Client&, const Job&, const CallOptions&)>;

/// Adds a run on each of the client's devices to `list`: a timed one, unless `run` is given. Throws a Failure if there
/// is no device.
void runOnAllDevices(Client& client, Job job, RunList& list, const CallOptions& options,
                     const OnUpdate<RunList>& onUpdate, const RunOnDevice& run = {});

} // namespace clwb
