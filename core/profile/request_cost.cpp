#include "core/profile/request_cost.h"

#include <algorithm>

namespace clwb {
namespace {

/// Bytes that several lanes touch count once.
std::uint64_t distinctBytesOf(SetRequest request) {
    std::ranges::sort(request, {}, [](const LaneBytes& part) { return MemoryUnit{part.allocation, part.offsetBytes}; });
    std::uint64_t bytes = 0;
    MemoryUnit end{0, 0};
    for (const LaneBytes& part : request) {
        const std::int64_t from =
            part.allocation == end.first ? std::max(part.offsetBytes, end.second) : part.offsetBytes;
        const std::int64_t to = std::max(from, part.offsetBytes + part.bytes);
        bytes += static_cast<std::uint64_t>(to - from);
        end = {part.allocation, to};
    }
    return bytes;
}

std::uint32_t unitsFor(std::uint64_t bytes, std::uint64_t unitBytes) {
    return static_cast<std::uint32_t>((bytes + unitBytes - 1) / unitBytes);
}

} // namespace

std::vector<MemoryUnit> unitsOf(const SetRequest& request, std::uint32_t unitBytes) {
    std::vector<MemoryUnit> units;
    units.reserve(request.size());
    for (const LaneBytes& part : request)
        for (std::int64_t unit = part.offsetBytes / unitBytes; unit * unitBytes < part.offsetBytes + part.bytes; ++unit)
            if (units.empty() || units.back() != MemoryUnit{part.allocation, unit})
                units.emplace_back(part.allocation, unit);
    std::ranges::sort(units);
    units.erase(std::unique(units.begin(), units.end()), units.end());
    return units;
}

RequestCost costOf(const SetRequest& request, AddressSpace space, const HardwareModel& model) {
    const std::uint64_t bytes = distinctBytesOf(request);
    if (space != AddressSpace::Local)
        return {static_cast<std::uint32_t>(unitsOf(request, model.sectorBytes).size()),
                unitsFor(bytes, model.sectorBytes)};
    std::vector<std::uint32_t> wordsInBank(model.banks);
    for (const MemoryUnit& word : unitsOf(request, model.bankBytes))
        ++wordsInBank[static_cast<std::uint64_t>(word.second) % model.banks];
    return {std::ranges::max(wordsInBank), unitsFor(bytes, std::uint64_t{model.banks} * model.bankBytes)};
}

} // namespace clwb
