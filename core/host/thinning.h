#pragma once

#include "core/host/comparison.h"
#include "core/report/overview.h"

namespace clwb {

/// Reads every value of the requested rectangle, on all cores. A request that lies outside the result gives nothing.
Overview overviewOf(const Comparison& comparison, const OverviewRequest& request);

} // namespace clwb
