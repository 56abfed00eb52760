#pragma once

#include "core/platform/child_process.h"

#include <chrono>

namespace clwb {

/// A program that runs in this process's place: it has the same descriptors, terminal and process group, and gets the
/// signals that are sent to this process to end or prod it. Those stay blocked here from now on, so make it before any
/// other thread starts.
class ForegroundProcess {
public:
    /// `changes` is laid over this process's environment. Throws std::runtime_error if the program cannot start.
    ForegroundProcess(const std::vector<std::string>& command, const Environment& changes);

    int id() const { return m_id; }
    /// Passes signals on meanwhile. Nothing if the program still runs. Once it has ended, no signal is left pending.
    std::optional<ProcessEnd> waitFor(std::chrono::milliseconds timeout) const;

private:
    int m_id = -1;
};

/// Ends this process by the signal that ended another one, without a core file. Otherwise returns that one's exit code.
int endLike(const ProcessEnd& end);

} // namespace clwb
