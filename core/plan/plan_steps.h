#pragma once

#include "core/plan/plan.h"

namespace clwb {

/// Adds every pass of every step to a plan that has its buffers, and the clones and aliases that the steps make. Throws
/// a Failure that points at the first fault.
void planSteps(Plan& plan, const Experiment& experiment);

/// Throws a Failure if the buffer's flags forbid a transfer that the file asks for.
void checkHostAccess(const PlannedBuffer& buffer, Via via, bool writes, const std::string& pointer);

} // namespace clwb
