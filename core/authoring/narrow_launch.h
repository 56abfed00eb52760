#pragma once

#include "core/plan/binding.h"

#include <functional>

namespace clwb {

struct RegionLength {
    Expr text;
    std::uint64_t value = 0;
};

/// Makes a 1-D launch over `whole` cover a part of it. Each buffer as long as `whole` is replaced by what `regionFor`
/// names, and the launch size and any argument that held the old length follow.
void narrowLaunch(LaunchStep& launch, const Plan& plan, const PlannedStep& planned,
                  const std::vector<BoundArgument>& arguments, const PlannedBuffer& whole, const RegionLength& length,
                  const std::function<std::string(const PlannedBuffer&)>& regionFor);

} // namespace clwb
