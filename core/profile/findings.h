#pragma once

#include "core/profile/site_tally.h"

namespace clwb::profiling {

/// How many times an access goes to memory: `a[i] += 1` reads and then writes.
double tripsOf(const Site& site);

/// The findings of a profile that has everything else, the weightiest first. Those that could save little are left out.
std::vector<ProfileFinding> findingsOf(const Profile& profile, const InstrumentedKernel& kernel,
                                       const std::vector<SiteTally>& tallies);

} // namespace clwb::profiling
