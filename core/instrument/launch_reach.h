#pragma once

#include "core/instrument/program_index.h"
#include "core/source/kernel_usage.h"

namespace clwb::instrumenting {

/// Follows the kernel once for all work-items together, with an interval for each integer, to see how far it reaches
/// into each buffer. This is an estimate for proposals, and no check relies on it.
LaunchReach reachOfLaunch(const ProgramIndex& program, const TrialLaunch& launch);

} // namespace clwb::instrumenting
