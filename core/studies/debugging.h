#pragma once

#include "core/client/client.h"
#include "core/replay/replay.h"

#include <memory>

namespace clwb {

/// A launch that was recorded for the debugger, or why it was not.
struct DebugOutcome {
    Status status = Status::Invalid; ///< `built` unless it failed
    std::vector<Diagnostic> diagnostics;
    std::optional<LastWrite> lastWrite;   ///< if memory was watched
    std::shared_ptr<const Replay> replay; ///< null after a failure, or if no launch wrote the watched memory
};

/// Instruments the job's kernels and records what the request names. The values of the client's last run stay. Every
/// failure is in the outcome, a missing Clang too.
DebugOutcome recordOnDevice(Client& client, const Job& job, const RecordRequest& request, const CallOptions& options);

/// The same for a profile.
ProfileReply profileOnDevice(Client& client, const Job& job, const ProfileRequest& request, const CallOptions& options);

/// Whether a launch can be recorded or profiled after a plain run that ended so.
bool canBeRecorded(Status plainRun);

/// Whether a run that ended so can safely be repeated without checks: see RecordRequest::mayRunPlainKernels.
bool mayRunPlainKernels(Status plainRun);

} // namespace clwb
