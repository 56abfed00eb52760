#pragma once

#include "core/engine/judging.h"

namespace clwb {

// Further runs from changed initial values, which test what a first verdict rests on. Each is made only where it can
// change that verdict or explain it.

/// Turns the floats that matched only within the limit of `abs` into mismatches, unless rounding explains them: see
/// rounding.h. It does nothing if something else is wrong already, since the verdict then stands.
void rejectWhatRoundingCannotExplain(Judgement& judgement, const Setup& setup, const HostData& data,
                                     Execution& execution, const ProgressSink& progress);

/// Starts the unfilled buffers that a step may read with other values. If that spoils a result which was right, the
/// spoilt run takes the place of `judgement`. If it spoils or mends one, the diagnostic says so.
std::optional<Diagnostic> findDependenceOnPoison(Judgement& judgement, const Setup& setup, const HostData& data,
                                                 Execution& execution, const ProgressSink& progress);

} // namespace clwb
