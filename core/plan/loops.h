#pragma once

#include "core/plan/plan.h"

namespace clwb {

/// One pass of one step.
struct UnrolledStep {
    std::size_t index = 0;
    std::map<std::string, std::string> names; ///< what the counters and the swapped names stand for
};

/// The steps in the order that they run. Notes in `layout` which buffer each swapped name ends on. Throws a Failure.
std::vector<UnrolledStep> unrollLoops(const Experiment& experiment, Plan& layout);

} // namespace clwb
