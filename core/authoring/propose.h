#pragma once

#include "core/model/experiment.h"
#include "core/source/kernel_usage.h"

namespace clwb {

// Arguments and sizes made up from a kernel's signature and its usage. Where the usage leaves the indices open, they
// are cautious: real kernels index by their int arguments and by what their int buffers hold, so those are small or
// zero, and the buffers are roomy.

/// Replaces the buffers and steps by a launch of this kernel with every argument given.
/// Throws a Failure that says what to supply, for a kernel that cannot be given them.
void proposeExperiment(Experiment& experiment, const KernelSignature& kernel, const std::vector<RecordType>& records,
                       const KernelUsage& usage);

/// Makes the launches follow the kernels' new signatures, keeping what still fits: a renamed parameter keeps its
/// argument, a retyped one retypes its buffer, a new one gets a proposal, and one that is gone loses its argument.
void followSignatures(Experiment& experiment, const std::vector<KernelSignature>& before, const BuildResult& build);

/// Adds a buffer or an image that suits the parameter and the other buffers' size, and gives it to the launch.
void bindNewBuffer(Experiment& experiment, LaunchStep& launch, const KernelParameter& parameter,
                   const std::vector<RecordType>& records);

/// The kernel of this name, or the first if the name is empty. Throws a Failure that lists the choices.
const KernelSignature& chooseKernel(const BuildResult& build, const std::string& name);

} // namespace clwb
