#pragma once

#include "core/report/report.h"

namespace clwb {

/// "1.2 GB/s (estimated)", "3.4 GFLOP/s (counted)": as many as are known.
std::vector<std::string> ratesOf(const KernelTiming& kernel);

/// How near the kernel is to the ceiling that limits it: "62% of the memory ceiling". Empty without ceilings for its
/// device.
std::string shareText(const Report& report, const KernelTiming& kernel);

/// "Memory 21.3 GB/s · arithmetic 80.1 GFLOP/s · launch 14 µs"
std::string ceilingsText(const Ceilings& ceilings);

/// "3.4 GFLOP/s"
std::string flopsText(double flopsPerNs);

} // namespace clwb
