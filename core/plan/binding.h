#pragma once

#include "core/plan/plan.h"

namespace clwb {

/// A scalar of an argument that names a loop's counter, and so is computed again for each pass.
struct CountedScalar {
    Expression expression;
    ScalarKind kind = ScalarKind::Int;
    std::size_t offsetBytes = 0; ///< in the argument's value
};

/// What one kernel parameter gets.
struct BoundArgument {
    KernelParameter parameter;
    std::optional<std::size_t> buffer; ///< nothing for a null pointer, and for parameters that take no memory
    bool writes = false;               ///< neither the declaration nor the flags keep the kernel from writing it
    std::vector<std::byte> value;
    std::uint64_t localBytes = 0;
    SamplerSpec sampler;
    std::vector<CountedScalar> counted;
};

/// Matches a launch's arguments to the kernel's parameters, checking the types and sizes that drivers do not. Throws a
/// Failure that points at the first fault.
std::vector<BoundArgument> bindArguments(const Plan& plan, const PlannedStep& launch,
                                         const std::vector<KernelSignature>& kernels);

// These compute what follows from the counters in `scope`. They throw a Failure that names the counters' values.
void recountArgument(BoundArgument& argument, const PlannedStep& launch, const Scope& scope);
void recountOffset(std::vector<std::uint64_t>& offset, const PlannedStep& launch, const Scope& scope);

} // namespace clwb
