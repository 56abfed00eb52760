#pragma once

#include "core/profile/profile.h"

namespace clwb {

/// In sectors, or for local memory in bank ways: the number of different words in the bank that has most.
struct RequestCost {
    std::uint32_t actual = 0;
    std::uint32_t least = 0; ///< if the same number of bytes lay side by side

    auto operator<=>(const RequestCost&) const = default;
};

RequestCost costOf(const SetRequest& request, AddressSpace space, const HardwareModel& model);

/// A sector, or a word of local memory: its allocation, and its number from the allocation's start.
using MemoryUnit = std::pair<std::uint32_t, std::int64_t>;

/// The different units of `unitBytes` that the request touches, in rising order.
std::vector<MemoryUnit> unitsOf(const SetRequest& request, std::uint32_t unitBytes);

} // namespace clwb
