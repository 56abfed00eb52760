#include "core/platform/own_process.h"

#include <cstdlib>
#include <sys/resource.h>
#include <unistd.h>

namespace clwb {

int ownProcessId() {
    return ::getpid();
}

void setEnvironmentVariable(const char* name, const std::string& value) {
    ::setenv(name, value.c_str(), 1);
}

void unsetEnvironmentVariable(const char* name) {
    ::unsetenv(name);
}

void disableCoreFiles() {
    const rlimit none{0, 0};
    ::setrlimit(RLIMIT_CORE, &none);
}

void exitAtOnce(int exitCode) {
    ::_exit(exitCode);
}

} // namespace clwb
