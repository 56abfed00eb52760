#pragma once

#include "core/model/experiment.h"

namespace clwb {

// Changes to the list of steps. A step that `after` names by its index stays the one named.

/// Inserts a step of this kind at `index`, filled in so that it is as near to valid as can be. A loop is put around the
/// step before `index` instead. Returns the new step's index.
std::size_t insertStep(Experiment& experiment, std::size_t index, const StepAction& kind,
                       const std::vector<KernelSignature>& kernels);
void duplicateStep(Experiment& experiment, std::size_t index);
void removeStep(Experiment& experiment, std::size_t index);
/// Moves a step by one place, which may be into or out of a loop, and returns its new index. A loop takes its body
/// along.
std::size_t moveStep(Experiment& experiment, std::size_t index, bool down);

} // namespace clwb
