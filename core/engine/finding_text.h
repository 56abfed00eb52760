#pragma once

#include "core/engine/checked_kernel.h"
#include "core/trace/races.h"
#include "core/trace/unwritten_reads.h"

namespace clwb {

/// A finding in the user's terms.
struct WordedFinding {
    Diagnostic diagnostic;
    std::string likeness; ///< equal for findings of one line that fold into one
    std::uint64_t count = 0;
    std::optional<Diagnostic> otherSide; ///< a note at the second line of a race
};

/// Not for a LostPointer, which is no fault.
WordedFinding wordFinding(const SanitizedLaunch& launch, const SiteFinding& finding);
WordedFinding wordFinding(const SanitizedLaunch& launch, const Race& race);
WordedFinding wordFinding(const SanitizedLaunch& launch, const UnwrittenRead& read);

} // namespace clwb
