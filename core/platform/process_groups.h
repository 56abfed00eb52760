#pragma once

namespace clwb {

/// For a new child, between fork and exec. It then leads a process group of its own, has no terminal, and gets SIGTERM
/// if the thread that started it ends.
void leadNewSession() noexcept;

// These send SIGKILL. They do nothing for an id that is not positive.

void killProcess(int id);
void killProcessGroup(int leader);

} // namespace clwb
