#pragma once

#include "core/model/job.h"
#include "core/source/kernel_usage.h"

#include <stop_token>

namespace clwb {

/// What a proposal needs to know of one of the job's kernels. This blocks while Clang reads the program. If there is no
/// Clang, or it cannot read the program or is stopped, the result is what usageOf() finds in the text.
KernelUsage examineKernel(const Job& job, const KernelSignature& kernel, std::stop_token stop = {});

} // namespace clwb
