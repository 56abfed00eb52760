#pragma once

#include "core/capture/captured_program.h"
#include "core/capture_log/log.h"

#include <map>

namespace clwb::capturing {

/// The programs of a log. It also keeps sources in the user's cache, by the hashes of the binaries that were made from
/// them, so that a later capture can recover a program which the application loads from a cache of its own.
class ProgramCatalog {
public:
    explicit ProgramCatalog(Log log) : m_log(std::move(log)) {}

    /// Call it as soon as a note appears, since an application may remove its headers after the build.
    void take(NoteId id, const Note& note);
    /// Throws std::runtime_error with the reason why the program has no source.
    const CapturedProgram& program(NoteId id);

private:
    struct Known {
        std::optional<CapturedProgram> program;
        std::string obstacle;
    };

    const Known& known(NoteId id);
    CapturedProgram recover(const ProgramNote& note);

    Log m_log;
    std::map<NoteId, Known> m_known;
    std::map<std::string, NoteId> m_binaries; ///< by their hashes
};

} // namespace clwb::capturing
