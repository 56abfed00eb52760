#pragma once

#include "core/plan/plan.h"

namespace clwb {

/// One pass of one step: see PlannedStep.
struct UnrolledStep {
    std::size_t index = 0;
    std::map<std::string, std::string> names;
    std::map<std::string, std::uint64_t> counters;
    std::uint64_t times = 1;
};

/// The steps in the order that they first run. Notes in `layout` the cycles, and which buffer each swapped name ends
/// on. Throws a Failure.
std::vector<UnrolledStep> unrollLoops(const Experiment& experiment, Plan& layout);

/// The step with its swapped names replaced. A launch keeps its counters' names, and in other steps they are replaced.
StepSpec specOfPass(const StepSpec& authored, const UnrolledStep& pass);

/// Whether this name stands in an expression's text.
bool usesName(const Expr& text, const std::string& name);

} // namespace clwb
