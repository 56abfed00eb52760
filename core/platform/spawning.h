#pragma once

#include "core/platform/child_process.h"

#include <csignal>
#include <spawn.h>

// What the kinds of child process share. Only this folder includes it.
namespace clwb {

/// Returns the child's id, or throws std::runtime_error. `actions` may be null, and `flags` are posix_spawn's.
int spawnProcess(const std::vector<std::string>& command, const Environment& changes, const sigset_t& blockedSignals,
                 const posix_spawn_file_actions_t* actions, short flags);

/// From a status that waitpid gave.
ProcessEnd processEndOf(int status);

} // namespace clwb
