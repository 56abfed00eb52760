#pragma once

// Runs clworkbench's experiments from C++17 or later.
//
// Later releases add member functions and keys of Report::json(). They change none of these declarations, and add no
// field to the structs. Names such as a status are those of `clwb run --json`; later releases may add to them.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clworkbench {

struct Diagnostic {
    std::string severity; ///< "error", "warning" or "note"
    std::string code;     ///< such as "write_past_end"
    std::string place;    ///< "k.cl:4:19", a JSON pointer into the experiment, or empty
    std::string message;
};

/// A buffer's final contents, or a snapshot, summed up.
struct Result {
    std::string name;
    std::uint64_t count = 0;      ///< of elements
    std::uint64_t compared = 0;   ///< of scalars: four for each float4
    std::uint64_t mismatches = 0; ///< of scalars
};

/// One launch step.
struct Kernel {
    std::string name;
    std::optional<std::chrono::nanoseconds> median; ///< nothing if it was not timed
};

/// What came of a run. It never changes, is cheap to copy, and outlives its experiment.
class Report {
public:
    /// Whether values were compared and all was right. False for "unverified", although its exit code is 0.
    bool passed() const;
    /// Such as "passed", "mismatch", "invalid", "build_failed", "crashed" or "timed_out".
    std::string status() const;
    /// That of `clwb run`.
    int exitCode() const;
    /// One line for a person to read.
    std::string verdict() const;
    std::vector<Diagnostic> diagnostics() const;
    std::vector<Result> results() const;
    std::vector<Kernel> kernels() const;
    /// The whole report, as `clwb run --json` prints it.
    std::string json() const;

private:
    friend class Experiment;
    struct State;
    explicit Report(std::shared_ptr<const State> state);

    std::shared_ptr<const State> m_state;
};

/// An experiment file, and the runner process in which its kernels run. The runner starts with the first run, is
/// replaced after a crash, and ends with this object. Use an object from one thread at a time; once moved from, it can
/// only be assigned to or destroyed.
class Experiment {
public:
    /// Each run() reads the file and its sources afresh.
    explicit Experiment(std::filesystem::path file);
    Experiment(Experiment&&) noexcept;
    Experiment& operator=(Experiment&&) noexcept;
    ~Experiment();

    /// Changes a param or a define to a number or an expression, such as "1 << 20".
    Experiment& set(std::string name, std::string value);
    /// "auto", "gpu", "cpu", or part of "platform / device". By default, the file chooses.
    Experiment& setDevice(std::string device);
    /// Timing passes; 0 for the verdict alone. By default, as many as make the median stable.
    Experiment& setSamples(std::size_t samples);
    /// For each run. By default there is none.
    Experiment& setTimeout(std::chrono::duration<double> timeout);

    /// Blocks until the end. A missing file, a bad setting, a crash and a timeout are each a report, not an exception.
    Report run();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace clworkbench
