#include "core/platform/child_process.h"

#include "core/platform/spawning.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace clwb {

bool ProcessEnd::wasKilled() const {
    return signal == SIGKILL;
}

bool ProcessEnd::wasEndedFromOutside() const {
    return signal == SIGKILL || signal == SIGTERM || signal == SIGHUP || signal == SIGINT;
}

bool ProcessEnd::wasTrapped() const {
    return signal == SIGFPE || signal == SIGILL || signal == SIGTRAP;
}

std::string ProcessEnd::text() const {
    return signal != 0 ? ::strsignal(signal) : "exit code " + std::to_string(exitCode);
}

ChildProcess::ChildProcess(const std::vector<std::string>& command, const Environment& changes) {
    // A socket, unlike a pipe, can be written to without SIGPIPE once the child is dead.
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throwSystemError();
    m_channel = Descriptor(ends[0]);
    const Descriptor childChannel(ends[1]);
    Pipe errors;
    m_errors = std::move(errors.readEnd);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childChannel.number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childChannel.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.writeEnd.number(), STDERR_FILENO);
    // Libraries open descriptors without O_CLOEXEC, and Qt waits for ever on a pipe that a child of ours keeps open.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
        &actions, posix_spawn_file_actions_destroy);
    sigset_t noSignals;
    sigemptyset(&noSignals);
    m_id = spawnProcess(command, changes, noSignals, &actions, POSIX_SPAWN_SETPGROUP);
}

ChildProcess::~ChildProcess() {
    kill();
    wait();
}

bool ChildProcess::hasEnded() {
    reap(WNOHANG);
    return m_end.has_value();
}

ProcessEnd ChildProcess::wait() {
    while (!m_end)
        reap(0);
    return *m_end;
}

void ChildProcess::kill() {
    if (!m_end)
        ::kill(-m_id, SIGKILL);
}

void ChildProcess::askToEnd(std::chrono::milliseconds grace) {
    if (hasEnded())
        return;
    m_channel.finishSending();
    ::kill(m_id, SIGTERM);
    for (const auto end = std::chrono::steady_clock::now() + grace;
         !hasEnded() && std::chrono::steady_clock::now() < end;)
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

void ChildProcess::reap(int options) {
    if (m_end)
        return;
    int status = 0;
    const pid_t ended = ::waitpid(m_id, &status, options);
    if (ended == m_id)
        m_end = processEndOf(status);
    else if (ended < 0 && errno != EINTR)
        m_end = ProcessEnd{}; // SIGCHLD is ignored, so the system has reaped it and kept no status
}

std::filesystem::path ownExecutable() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

} // namespace clwb
