#pragma once

#include "core/platform/descriptor.h"

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clwb {

using Environment = std::map<std::string, std::string>;

struct ProcessEnd {
    int exitCode = 0;
    int signal = 0; ///< 0 if the process exited by itself

    bool succeeded() const { return exitCode == 0 && signal == 0; }
    /// By SIGKILL, which is how the system ends a process when memory runs out.
    bool wasKilled() const;
    /// By SIGKILL, SIGTERM, SIGHUP or SIGINT, which no fault of the process raises.
    bool wasEndedFromOutside() const;
    /// By one of the signals that an integer division by zero raises, which depend on the processor and the compiler.
    bool wasTrapped() const;
    std::string text() const; ///< "Segmentation fault", "exit code 1"
};

/// A child process, started without a shell and killed with this object. It inherits none of this process's
/// descriptors. Use it from one thread.
class ChildProcess {
public:
    /// `changes` is laid over this process's environment. Throws std::runtime_error if the program cannot start.
    explicit ChildProcess(const std::vector<std::string>& command, const Environment& changes = {});
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// A socket that is the child's standard input and output.
    const Descriptor& channel() const { return m_channel; }
    const Descriptor& errors() const { return m_errors; }

    bool hasEnded();
    ProcessEnd wait();
    /// Kills the child and all that it started, without waiting.
    void kill();
    /// Closes its input, sends it SIGTERM, and waits up to `grace` for it to end.
    void askToEnd(std::chrono::milliseconds grace);

private:
    void reap(int options);

    int m_id = -1;
    Descriptor m_channel;
    Descriptor m_errors;
    std::optional<ProcessEnd> m_end;
};

std::filesystem::path ownExecutable();

} // namespace clwb
