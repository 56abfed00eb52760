#pragma once

#include "core/capture_log/notes.h"
#include "core/model/sources.h"

namespace clwb::capturing {

/// A program as files for one folder. It names no path of this machine.
struct CapturedProgram {
    std::vector<NamedText> sources; ///< in the order that they are joined
    std::vector<NamedText> headers;
    std::vector<std::string> options;
    std::vector<NamedText> defines;

    /// An experiment that builds it, with no buffers or steps.
    Experiment experiment() const;
};

/// Reads the headers that the source includes, as they are now. Throws a std::exception with the reason.
CapturedProgram programFromSource(const ProgramNote& note);

/// The parts as one text. Throws std::runtime_error if they cannot be one.
CapturedProgram linkedProgram(const std::vector<CapturedProgram>& parts, const std::string& linkOptions);

} // namespace clwb::capturing
