#include "core/platform/foreground_process.h"

#include "core/platform/own_process.h"
#include "core/platform/spawning.h"

#include <csignal>
#include <sys/wait.h>

namespace clwb {
namespace {

sigset_t awaitedSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD})
        sigaddset(&signals, signal);
    return signals;
}

} // namespace

ForegroundProcess::ForegroundProcess(const std::vector<std::string>& command, const Environment& changes) {
    sigset_t blocked = awaitedSignals(), before;
    // A write that passes a limit on file sizes, or whose reader has gone, then fails and does not end this process.
    sigaddset(&blocked, SIGXFSZ);
    sigaddset(&blocked, SIGPIPE);
    ::pthread_sigmask(SIG_BLOCK, &blocked, &before);
    std::signal(SIGCHLD, SIG_DFL); // while it is ignored, the system keeps no exit code
    m_id = spawnProcess(command, changes, before, nullptr, 0);
}

std::optional<ProcessEnd> ForegroundProcess::waitFor(std::chrono::milliseconds timeout) const {
    const sigset_t awaited = awaitedSignals();
    const timespec longest{timeout.count() / 1000, timeout.count() % 1000 * 1'000'000}, noTime{};
    siginfo_t signal{};
    // What the terminal sends reaches the whole process group, and so the program too.
    if (::sigtimedwait(&awaited, &signal, &longest) > 0 && signal.si_signo != SIGCHLD && signal.si_code <= SI_USER &&
        signal.si_pid != m_id)
        ::kill(m_id, signal.si_signo);
    int status = 0;
    if (::waitpid(m_id, &status, WNOHANG) != m_id)
        return std::nullopt;
    while (::sigtimedwait(&awaited, nullptr, &noTime) > 0) {
    }
    return processEndOf(status);
}

int endLike(const ProcessEnd& end) {
    if (end.signal == 0)
        return end.exitCode;
    disableCoreFiles();
    std::signal(end.signal, SIG_DFL);
    sigset_t signal;
    sigemptyset(&signal);
    sigaddset(&signal, end.signal);
    ::pthread_sigmask(SIG_UNBLOCK, &signal, nullptr);
    std::raise(end.signal);
    constexpr int shellsOffset = 128;
    return shellsOffset + end.signal; // the first process of a container cannot be ended by its own signal
}

} // namespace clwb
