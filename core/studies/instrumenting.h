#pragma once

#include "core/client/client.h"
#include "core/instrument/device_macros.h"

namespace clwb {

/// Runs a small kernel on the device of one of the job's queues, which leaves the last run's values as they are. Throws
/// a Failure.
DeviceMacros askQueueForMacros(Client& client, const Job& job, const MacroQuestions& questions, std::size_t queue,
                               const CallOptions& options);

/// Instruments each distinct kernel that the job launches, or finds it in the cache. `built` is the report of a
/// successful Client::check() of the job. If the program's conditions test the device's macros, a small kernel is run
/// to ask for them.
///
/// Throws ClangMissing, or another Failure that says why a kernel cannot be instrumented.
std::vector<InstrumentedKernel> instrumentJob(Client& client, const Job& job, const Report& built,
                                              const CallOptions& options, Purpose purpose = Purpose::Sanitize);

} // namespace clwb
