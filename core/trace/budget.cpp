#include "core/trace/budget.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

namespace clwb {

std::vector<std::uint64_t> sampleOf(const std::array<std::uint64_t, 3>& sizes, std::uint64_t wanted) {
    const std::uint64_t total = sizes[0] * sizes[1] * sizes[2];
    if (total <= wanted) {
        std::vector<std::uint64_t> all(total);
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
    std::vector<std::uint64_t> neighbours{0};
    std::uint64_t stride = 1;
    for (const std::uint64_t size : sizes) {
        if (size > 1)
            neighbours.push_back(stride);
        stride *= size;
    }
    std::set<std::uint64_t> chosen{0, total - 1};
    const std::uint64_t clusters = std::max<std::uint64_t>(1, wanted / neighbours.size());
    for (std::uint64_t cluster = 0; cluster < clusters; ++cluster) {
        const std::uint64_t first = total / clusters * cluster + total % clusters * cluster / clusters;
        for (const std::uint64_t distance : neighbours)
            if (chosen.size() < wanted && first + distance < total)
                chosen.insert(first + distance);
    }
    return {chosen.begin(), chosen.end()};
}

std::vector<std::uint64_t> evenSampleOf(std::uint64_t total, std::uint64_t wanted) {
    if (total <= wanted || wanted < 3)
        return sampleOf({total, 1, 1}, wanted);
    const std::uint64_t between = total - 2, stretches = wanted - 2;
    const auto startOf = [&](std::uint64_t stretch) {
        return 1 + between / stretches * stretch + between % stretches * stretch / stretches;
    };
    std::vector<std::uint64_t> chosen{0};
    for (std::uint64_t stretch = 0; stretch < stretches; ++stretch) {
        const double place = std::fmod(0.5 + std::numbers::phi * static_cast<double>(stretch), 1.0);
        chosen.push_back(startOf(stretch) + static_cast<std::uint64_t>(
                                                place * static_cast<double>(startOf(stretch + 1) - startOf(stretch))));
    }
    chosen.push_back(total - 1);
    return chosen;
}

TraceExtent extentWithin(std::uint64_t budget, const GroupGrid& grid, std::uint64_t longestItem) {
    const std::uint64_t fewestGroups = std::min<std::uint64_t>(2, grid.groupCount());
    const std::uint64_t largestSlice = std::max<std::uint64_t>(2, budget / fewestGroups / grid.itemsPerGroup);
    const std::uint64_t slice = std::clamp<std::uint64_t>(longestItem + 1, 2, largestSlice);
    return {sampleOf(grid.groups, std::max(fewestGroups, budget / slice / grid.itemsPerGroup)), slice - 1};
}

std::vector<std::uint64_t> passesToTrace(std::uint64_t passes, std::uint64_t eventsOfPass) {
    constexpr std::uint64_t fewestPasses = 8, mostPasses = 1024;
    const std::uint64_t fitting = eventsPerLoop / std::max<std::uint64_t>(1, eventsOfPass);
    return sampleOf({passes, 1, 1}, std::clamp(fitting, fewestPasses, mostPasses));
}

} // namespace clwb
