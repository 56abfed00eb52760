#pragma once

#include "core/base/json.h"
#include "core/host/host_array.h"

#include <memory>

namespace clwb {

class ChildProcess;

/// The interpreter that runs Python references: $CLWB_PYTHON, or else python3, or the system's if that lacks NumPy. It
/// starts with the first request, and is kept for later ones. It ends with this object or this process, and so does
/// whatever it has started. What it prints is copied to standard output. python_worker.py describes the requests. Use
/// it from one thread.
class PythonProcess {
public:
    PythonProcess();
    ~PythonProcess();

    /// Sends a request, followed by the scalars of `arrays`, and waits for the reply. Throws a Failure if there is no
    /// Python with NumPy, or if it dies.
    Json ask(const Json& request, const std::vector<ArrayView>& arrays = {});
    /// Reads the scalars that follow a reply into a packed array. Throws a Failure.
    void receive(const ArrayView& array);

    /// Ends the interpreter if a file or a module that it has read has changed since.
    void endIfOutdated();
    /// How many interpreters have ended so far.
    std::uint64_t generation() const { return m_generation; }

private:
    void start();
    void startProgram(const std::string& program);
    void end();
    void send(std::string_view bytes);
    std::size_t readSome(char* to, std::size_t capacity);
    std::string readLine();
    /// Waits until the channel can be read or written, and copies what is printed meanwhile.
    void waitForChannel(bool wantsToWrite);
    bool copyPrinted();
    void copyAllPrinted();
    [[noreturn]] void failAfterDeath();

    std::unique_ptr<ChildProcess> m_child;
    std::string m_program;
    bool m_hasGreeted = false;
    std::string m_unread; ///< bytes that came after the latest line
    std::uint64_t m_generation = 0;
};

} // namespace clwb
