#include "core/platform/signals.h"

#include "core/platform/own_process.h"

#include <csignal>
#include <thread>

namespace clwb {

std::stop_token stopOnInterrupt(int exitCode) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::stop_source source;
    std::thread([signals, source, exitCode]() mutable {
        int received = 0;
        sigwait(&signals, &received);
        source.request_stop();
        sigwait(&signals, &received);
        exitAtOnce(exitCode);
    }).detach();
    return source.get_token();
}

struct SavedAction {
    struct sigaction action;
};

DivisionTrap::DivisionTrap() : m_saved(std::make_unique<SavedAction>()) {
    struct sigaction standard {};
    standard.sa_handler = SIG_DFL;
    ::sigaction(SIGFPE, &standard, &m_saved->action);
}

DivisionTrap::~DivisionTrap() {
    ::sigaction(SIGFPE, &m_saved->action, nullptr);
}

} // namespace clwb
