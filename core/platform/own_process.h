#pragma once

#include <string>

namespace clwb {

int ownProcessId();

// Changes to this process. Change the environment only while no other thread may read it.

void setEnvironmentVariable(const char* name, const std::string& value);
void unsetEnvironmentVariable(const char* name);

/// From now on, a crash of this process leaves no core file.
void disableCoreFiles();

/// Ends the process without running destructors or exit handlers, and without flushing streams.
[[noreturn]] void exitAtOnce(int exitCode);

} // namespace clwb
