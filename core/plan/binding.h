#pragma once

#include "core/plan/plan.h"

namespace clwb {

/// What one kernel parameter gets.
struct BoundArgument {
    KernelParameter parameter;
    std::optional<std::size_t> buffer; ///< nothing for a null pointer, and for parameters that take no memory
    bool writes = false;               ///< neither the declaration nor the flags keep the kernel from writing it
    std::vector<std::byte> value;
    std::uint64_t localBytes = 0;
    SamplerSpec sampler;
};

/// Matches a launch's arguments to the kernel's parameters, checking the types and sizes that drivers do not. Throws a
/// Failure that points at the first fault.
std::vector<BoundArgument> bindArguments(const Plan& plan, const PlannedStep& launch,
                                         const std::vector<KernelSignature>& kernels);

} // namespace clwb
