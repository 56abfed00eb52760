#pragma once

#include "core/trace/trace.h"

namespace clwb {

/// The reads at one site of one object's local memory that nothing had written.
struct UnwrittenRead {
    TracedAccess first;
    std::uint64_t count = 0;
};

/// A byte counts as written once the item itself has written it, or once another item has done so before the next
/// barrier: if no barrier lies between the two, that is a race, and findRaces() reports it. An update, such as `+=` or
/// atomic_inc, reads first, but an atomic exchange counts as a plain write. A whole struct is unwritten only if all its
/// bytes are. A group is judged only up to the last barrier that all its items' traces reach.
std::vector<UnwrittenRead> findUnwrittenReads(const Trace& trace);

} // namespace clwb
