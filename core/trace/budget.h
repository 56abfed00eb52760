#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace clwb {

// How much of a run is traced. An item takes one event more than it has, for its count.

/// 64 MiB.
constexpr std::uint64_t eventsPerLaunch = std::uint64_t{1} << 22;
/// For all passes of a launch in a loop.
constexpr std::uint64_t eventsPerLoop = std::uint64_t{1} << 24;

/// The groups of a launch.
struct GroupGrid {
    std::array<std::uint64_t, 3> groups{1, 1, 1};
    std::uint64_t itemsPerGroup = 1;

    std::uint64_t groupCount() const { return groups[0] * groups[1] * groups[2]; }
};

struct TraceExtent {
    std::vector<std::uint64_t> groups; ///< linear ids, in rising order
    std::uint64_t eventsPerItem = 0;
};

/// At most `wanted` linear ids in rising order, or all if there are no more. The first and the last are always among
/// them. The others lie evenly spread, each with its next neighbour in every dimension.
std::vector<std::uint64_t> sampleOf(const std::array<std::uint64_t, 3>& sizes, std::uint64_t wanted);

/// `wanted` of the numbers below `total` in rising order, or all if there are no more: the first, the last, and one
/// from each of equal stretches between them. Their places in the stretches vary, so that they do not keep to one
/// column of a grid.
std::vector<std::uint64_t> evenSampleOf(std::uint64_t total, std::uint64_t wanted);

/// As many groups as fit the budget with `longestItem` events for each item. If not even the first and the last group
/// fit, their items get equal shares of the budget.
TraceExtent extentWithin(std::uint64_t budget, const GroupGrid& grid, std::uint64_t longestItem);

/// The passes of a loop to trace, given what a whole trace of the first one takes.
std::vector<std::uint64_t> passesToTrace(std::uint64_t passes, std::uint64_t eventsOfPass);

} // namespace clwb
