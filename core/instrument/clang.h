#pragma once

#include "core/diagnostics/program_text.h"
#include "core/platform/files.h"

#include <chrono>
#include <stop_token>

namespace clwb {

/// Thrown where there is no usable Clang. Its message says what was looked for, and what to install.
class ClangMissing : public Failure {
public:
    explicit ClangMissing(const std::string& cause);
};

struct ClangOutput {
    bool succeeded = false;
    std::string text;
    std::vector<Diagnostic> diagnostics; ///< with Clang's own file names. After a failure, one is an error

    const Diagnostic& firstError() const;
};

/// The Clang that is installed on this machine, run as a program, and a scratch folder for the files that it reads.
/// Calls block. A stop, the time limit and a folder that cannot be written each throw a Failure.
class Clang {
public:
    /// Takes the program that CLWB_CLANG names, or else looks in the PATH. Throws ClangMissing. The time limit is for
    /// all calls together.
    explicit Clang(std::stop_token stop = {}, std::chrono::duration<double> timeLimit = std::chrono::minutes(2));

    /// Writes a file into the scratch folder, and returns its path.
    std::string write(const std::string& name, std::string_view text) const;
    /// Writes the program's headers and its main text. Returns the arguments that compile it: its -D and -U options,
    /// and the main text's path.
    std::vector<std::string> write(const ProgramText& program) const;

    /// Compiles OpenCL C for a device with 64-bit addresses.
    ClangOutput run(const std::vector<std::string>& arguments) const;

private:
    ClangOutput runProgram(const std::vector<std::string>& command) const;
    /// Why the program cannot serve, or nothing if it can.
    std::optional<std::string> problemWith(const std::string& program) const;
    std::string find() const;

    std::stop_token m_stop;
    std::chrono::steady_clock::time_point m_deadline;
    std::string m_program;
    std::optional<TemporaryFolder> m_folder;
};

} // namespace clwb
