#pragma once

#include "core/plan/plan.h"

namespace clwb {

/// A C reference for the user to start from, with a parameter for each buffer and param.
std::string referenceSkeleton(const Plan& plan, const std::vector<KernelSignature>& kernels);

} // namespace clwb
