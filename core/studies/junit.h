#pragma once

#include "core/studies/run_list.h"

namespace clwb {

/// A test case for each run. A run that verified nothing counts as skipped, not as passed.
std::string junitOf(const RunList& list);

} // namespace clwb
