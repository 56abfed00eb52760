#pragma once

#include "core/instrument/additions.h"
#include "core/instrument/barrier_plan.h"

namespace clwb::instrumenting {

/// Stands in the checked body of the kernel where the statements that start a work-item belong.
constexpr std::string_view kernelStartMarker = "/*start*/";

/// A function's body with all its checks, in its braces.
/// Each of the function's pointer parameters takes its bounds from the entry of `parameterBounds` at its position.
std::string checkedBody(const ProgramIndex& program, const BarrierPlan& barriers, Additions& additions,
                        const SyntaxNode& function, const std::vector<std::string>& parameterBounds);

} // namespace clwb::instrumenting
