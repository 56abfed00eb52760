#pragma once

#include "app/layer/driver.h"

namespace clwb::capturing {

struct KnownProgram {
    std::string binaryHash;     ///< if it was made from a binary
    std::optional<NoteId> note; ///< of its last build
    std::string identity;       ///< equal for programs that were built from equal text and options
};

/// Keeps known<KnownProgram>() up to date, and notes sources, options, build logs and the hashes of binaries.
void hookPrograms(cl_icd_dispatch& calls);

} // namespace clwb::capturing
