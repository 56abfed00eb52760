#pragma once

#include "core/engine/execution.h"

namespace clwb {

/// Times each launch over further passes; the verdict pass, whose commands these are, has warmed them up. Without
/// `samples`, it takes up to 30 within half a second.
std::vector<KernelTiming> timeKernels(Execution& execution, const std::vector<Command>& verdictPass,
                                      std::optional<std::size_t> samples, const FractionDone& progress);

/// Fills in the count, median, minimum and deviation.
void summarizeSamples(KernelTiming& timing, std::vector<std::int64_t> samplesNs);

} // namespace clwb
