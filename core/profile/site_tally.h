#pragma once

#include "core/profile/request_cost.h"

#include <map>

namespace clwb::profiling {

// The counts of each site over a whole launch. They are fractions, because groups and loop passes are sampled.

/// The requests of one access that have the same cost.
struct SimilarRequests {
    double count = 0;
    SetRequest example; ///< the first of those with most lanes
    std::uint32_t object = 0;
};

/// The requests that one site makes of one address space.
struct AccessTally {
    double bytes = 0;
    std::map<RequestCost, SimilarRequests> byCost; ///< empty for an image or an async copy

    double requests() const;
    double totalCost() const;
    double totalLeastCost() const;
    /// Those that add most to the total cost. `byCost` must not be empty.
    const SimilarRequests& typical() const;
};

struct SiteTally {
    double executions = 0;
    double runsOfSets = 0;  ///< how often a set ran it, with however many lanes
    double lanesOfSets = 0; ///< the executions that there would be if every item of those sets took part
    double divergentRuns = 0;
    std::map<AddressSpace, AccessTally> accesses; ///< only a generic pointer can have several
    bool isThinned = false;                       ///< some item ran it more often than its events tell
};

/// One for each of the kernel's sites.
std::vector<SiteTally> tallySites(const InstrumentedKernel& kernel, const CountedLaunch& counted,
                                  const HardwareModel& model);

} // namespace clwb::profiling
