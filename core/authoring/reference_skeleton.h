#pragma once

#include "core/model/reference_language.h"
#include "core/plan/plan.h"

namespace clwb {

/// A reference for the user to start from, with a parameter for each buffer and param, and a loop over each output.
std::string referenceSkeleton(const Plan& plan, const std::vector<KernelSignature>& kernels,
                              ReferenceLanguage language);

} // namespace clwb
