#pragma once

#include "core/report/report.h"

namespace clwb {

/// The status of a run whose steps all ended, from its results and diagnostics. Nothing else may call a run passed.
Status statusOf(const Report& report);

/// Why a run without a fault or a mismatch has still not passed. Empty if it has.
std::string whyUnverified(const Report& report);

} // namespace clwb
