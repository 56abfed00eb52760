#pragma once

#include "core/client/runner_command.h"
#include "core/platform/child_process.h"
#include "core/protocol/transport.h"

namespace clwb {

// Runners on other machines, through the system's ssh with the user's own keys and configuration.

/// The remote shell prints this line just before the runner starts. Whatever a login prints comes before it.
constexpr std::string_view remoteMarker = "clwb-runner-follows\n";

/// Throws a Failure for a name that ssh could take for anything but a host.
RunnerCommand remoteRunner(const std::string& host);

/// Puts this `clwb` where remoteRunner() looks first. Throws a Failure, also if the host stops taking the bytes.
void copyClwbTo(const std::string& host, const std::filesystem::path& clwb, const std::stop_token& stop);

/// The signal that ended a remote runner, which its shell gives as an exit code; 0 if it was anything else.
int remoteSignalOf(const ProcessEnd& sshEnd);

/// Why ssh ended, from what it and the remote shell printed. `stage` is empty if the runner had not begun.
[[noreturn]] void failRemotely(const std::string& host, const ProcessEnd& sshEnd, const std::string& printed,
                               const std::string& stage);
[[noreturn]] void failForAnotherVersion(const std::string& host, const std::string& version);

} // namespace clwb
