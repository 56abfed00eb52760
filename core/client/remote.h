#pragma once

#include "core/client/runner_command.h"
#include "core/platform/child_process.h"
#include "core/protocol/transport.h"

namespace clwb {

// Runners on other machines: through the system's ssh with the user's own keys and configuration, or through a command
// of the user's, such as a scheduler's.

/// The remote shell prints this line just before the runner starts. Whatever a login prints comes before it.
constexpr std::string_view remoteMarker = "clwb-runner-follows\n";

/// `host` is a name for ssh, or viaPrefix and a shell command that starts its further arguments with its own input and
/// output. Such a command starts the `clwb` at this path if that runs there, and else the one on its PATH. Throws a
/// Failure for an empty command, and for a name that ssh could take for anything but a host.
RunnerCommand remoteRunner(const std::string& host, const std::filesystem::path& clwb);

/// Puts this `clwb` where remoteRunner() looks first. Throws a Failure, also if the host stops taking the bytes.
void copyClwbTo(const std::string& host, const std::filesystem::path& clwb, const std::stop_token& stop);

/// The signal that ended a remote runner, which its shell gives as an exit code; 0 if it was anything else.
int remoteSignalOf(const ProcessEnd& sshEnd);

/// Why a scheduled command ended, unless it is because the runner crashed. The arguments are as for failRemotely().
void failIfJobEnded(const std::string& host, const ProcessEnd& end, const std::string& printed,
                    const std::string& stage);

/// Why ssh ended, from what it and the remote shell printed. `stage` is empty if the runner had not begun.
[[noreturn]] void failRemotely(const std::string& host, const ProcessEnd& sshEnd, const std::string& printed,
                               const std::string& stage);
[[noreturn]] void failForAnotherVersion(const std::string& host, const std::string& version);

} // namespace clwb
