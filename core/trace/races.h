#pragma once

#include "core/trace/trace.h"

#include <map>

namespace clwb {

/// Accesses at two sites, or twice at one, that touch the same byte from different items with nothing to order them.
struct Race {
    TracedAccess access;          ///< the first one found
    TracedAccess write;           ///< what it races with
    bool lacksFlag = false;       ///< a barrier lies between the two, but its flags leave out their address space
    bool storesSameValue = false; ///< both store one literal, so every order gives the same result
    std::uint64_t count = 0;      ///< of the accesses like `access`
};

struct RaceFindings {
    std::vector<Race> races;
    /// For each site, how many accesses would race unless fences and atomics order them. The trace holds no values, so
    /// it cannot tell whether they do.
    std::map<std::uint32_t, std::uint64_t> unjudged;
};

/// Within a group, a barrier orders the address spaces in its flags, and a sub-group's barrier orders that sub-group.
/// Nothing orders two groups. Atomics race neither with each other, nor with a read that is the guess for a
/// compare-and-swap. Collective copies are left out.
RaceFindings findRaces(const Trace& trace);

} // namespace clwb
