#pragma once

#include "core/base/enum_names.h"

#include <array>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>

namespace clwb {

/// The outcome of a request. Where several apply, the first in this order is reported.
enum class Status {
    Invalid,
    BuildFailed,
    KernelFault,
    Crashed,
    TimedOut,
    Cancelled,
    DriverError,
    Mismatch,
    Passed,
    Unverified,
    Built
};
constexpr auto namesOf(Status) {
    return std::array{"invalid",      "build_failed", "kernel_fault", "crashed",    "timed_out", "cancelled",
                      "driver_error", "mismatch",     "passed",       "unverified", "built"};
}
int exitCodeOf(Status status);

enum class Severity { Error, Warning, Note };
constexpr auto namesOf(Severity) {
    return std::array{"error", "warning", "note"};
}

enum class Code {
    InvalidExperiment,
    Usage,
    NoDevice,
    NoCompiler,
    TooLarge,
    IllegalFlags,
    MisalignedSubBuffer,
    OverlappingSubBuffers,
    UnorderedSteps,
    BadWorkSize,
    ArgumentMismatch,
    CompilerMessage,
    UndefinedHostEdit,
    WritePastEnd,
    UnwrittenOutput,
    UnfilledInput,
    Rounding,
    InvalidAccess,
    DataRace,
    BarrierDivergence,
    UninitializedRead,
    UndefinedArithmetic,
    NoSanitizer,
    UndefinedMacro,
    MissingExtension,
    Remote,
    RemoteNeedsClwb,
    NotExportable,
    DeviceFallback,
    DriverLeftOut,
    OpenClError,
    FileError,
    Crashed,
    TimedOut,
    Cancelled
};
constexpr auto namesOf(Code) {
    return std::array{"invalid_experiment",
                      "usage",
                      "no_device",
                      "no_compiler",
                      "too_large",
                      "illegal_flags",
                      "misaligned_sub_buffer",
                      "overlapping_sub_buffers",
                      "unordered_steps",
                      "bad_work_size",
                      "argument_mismatch",
                      "compiler_message",
                      "undefined_host_edit",
                      "write_past_end",
                      "unwritten_output",
                      "unfilled_input",
                      "rounding",
                      "invalid_access",
                      "data_race",
                      "barrier_divergence",
                      "uninitialized_read",
                      "undefined_arithmetic",
                      "no_sanitizer",
                      "undefined_macro",
                      "missing_extension",
                      "remote",
                      "remote_needs_clwb",
                      "not_exportable",
                      "device_fallback",
                      "driver_left_out",
                      "opencl_error",
                      "file_error",
                      "crashed",
                      "timed_out",
                      "cancelled"};
}

/// The launch and the work-item in which Sanitize found something.
struct FindingPlace {
    std::size_t step = 0;
    std::uint64_t pass = 0;
    std::array<std::uint64_t, 3> item{}; ///< its global id

    bool operator==(const FindingPlace&) const = default;
};

/// A message that names the thing, the cause and what to do.
struct Diagnostic {
    Severity severity = Severity::Error;
    Code code = Code::InvalidExperiment;
    std::string message;
    std::string pointer; ///< JSON pointer to the experiment's field at fault
    std::string file;
    int line = 0;       ///< from 1; 0 if unknown
    int column = 0;     ///< in bytes, from 1; 0 if unknown
    std::string detail; ///< source excerpts and notes that came with it
    std::optional<FindingPlace> findingPlace;

    /// "k.cl:4:19", the pointer, or nothing.
    std::string place() const;
    /// For some codes, `detail` is the NAME=VALUE settings that the message offers.
    bool hasDetailToShow() const { return code != Code::UndefinedMacro && code != Code::TooLarge; }

    bool operator==(const Diagnostic&) const = default;
};

/// Ends a request early. Whoever catches it turns it into a report.
class Failure : public std::exception {
public:
    Failure(Status status, Diagnostic diagnostic) : status(status), diagnostic(std::move(diagnostic)) {}
    const char* what() const noexcept override { return diagnostic.message.c_str(); }

    Status status;
    Diagnostic diagnostic;
};

/// Throws a Failure with the status `invalid`.
[[noreturn]] void refuse(Code code, std::string pointer, std::string message);
[[noreturn]] void refuse(std::string pointer, std::string message);

/// `pointer` extended by one key or index.
std::string pointerTo(const std::string& pointer, std::string_view key);
std::string pointerTo(const std::string& pointer, std::size_t index);

} // namespace clwb
