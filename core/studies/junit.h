#pragma once

#include "core/studies/run_list.h"

namespace clwb {

/// A test case for each run. An unverified run counts as skipped, or with `strict` as failed.
std::string junitOf(const RunList& list, bool strict = false);

} // namespace clwb
