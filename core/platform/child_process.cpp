#include "core/platform/child_process.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clwb {
namespace {

std::vector<char*> pointersTo(const std::vector<std::string>& words) {
    std::vector<char*> pointers;
    for (const std::string& word : words)
        pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environmentWith(const Environment& changes) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry; ++entry)
        if (!changes.contains(std::string(*entry, std::strcspn(*entry, "="))))
            entries.emplace_back(*entry);
    for (const auto& [name, value] : changes)
        entries.push_back(name + "=" + value);
    return entries;
}

} // namespace

bool ProcessEnd::wasKilled() const {
    return signal == SIGKILL;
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
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t noSignals;
    sigemptyset(&noSignals);
    posix_spawnattr_setsigmask(&attributes, &noSignals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    const std::vector<std::string> environment = environmentWith(changes);
    const int error = ::posix_spawnp(&m_id, command.front().c_str(), &actions, &attributes, pointersTo(command).data(),
                                     pointersTo(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        errno = error;
        throwSystemError();
    }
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

void ChildProcess::reap(int options) {
    if (m_end)
        return;
    int status = 0;
    const pid_t ended = ::waitpid(m_id, &status, options);
    if (ended == m_id)
        m_end = WIFSIGNALED(status) ? ProcessEnd{0, WTERMSIG(status)} : ProcessEnd{WEXITSTATUS(status), 0};
    else if (ended < 0 && errno != EINTR)
        m_end = ProcessEnd{}; // SIGCHLD is ignored, so the system has reaped it and kept no status
}

std::filesystem::path ownExecutable() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

} // namespace clwb
