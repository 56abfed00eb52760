#pragma once

#include "core/plan/plan.h"

namespace clwb {

/// Replaces each launch that gets this whole buffer by one on each queue, each with its own aligned region of all the
/// equally long buffers. A lone queue gets a second, on another device if there is one. Throws a Failure, leaving the
/// experiment as it was, where that cannot be done.
void splitAcrossQueues(Experiment& experiment, const std::string& buffer, const std::vector<KernelSignature>& kernels,
                       const Target& target);

} // namespace clwb
