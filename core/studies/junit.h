#pragma once

#include "core/studies/run_list.h"

namespace clwb {

/// A test case for each run. One that verified nothing is skipped, and never passed.
std::string junitOf(const RunList& list);

} // namespace clwb
