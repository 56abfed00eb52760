#include "core/platform/process_groups.h"

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace clwb {

void leadNewSession() noexcept {
    ::setsid();
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
}

void killProcess(int id) {
    if (id > 0)
        ::kill(id, SIGKILL);
}

void killProcessGroup(int leader) {
    if (leader > 1) // -1 would mean every process
        ::kill(-leader, SIGKILL);
}

} // namespace clwb
