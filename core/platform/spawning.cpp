#include "core/platform/spawning.h"

#include <cerrno>
#include <cstring>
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

int spawnProcess(const std::vector<std::string>& command, const Environment& changes, const sigset_t& blockedSignals,
                 const posix_spawn_file_actions_t* actions, short flags) {
    const std::vector<std::string> environment = environmentWith(changes);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blockedSignals);
    posix_spawnattr_setflags(&attributes, static_cast<short>(flags | POSIX_SPAWN_SETSIGMASK));
    int id = -1;
    const int error = ::posix_spawnp(&id, command.front().c_str(), actions, &attributes, pointersTo(command).data(),
                                     pointersTo(environment).data());
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        errno = error;
        throwSystemError();
    }
    return id;
}

ProcessEnd processEndOf(int status) {
    return WIFSIGNALED(status) ? ProcessEnd{0, WTERMSIG(status)} : ProcessEnd{WEXITSTATUS(status), 0};
}

} // namespace clwb
