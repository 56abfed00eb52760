#include "core/engine/sanitized_launch.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace clwb {

GroupGrid SanitizedLaunch::grid() const {
    GroupGrid grid;
    for (std::size_t d = 0; d < size().local.size(); ++d) {
        grid.groups.at(d) = (size().global[d] + size().local[d] - 1) / size().local[d];
        grid.itemsPerGroup *= size().local[d];
    }
    return grid;
}

std::uint64_t SanitizedLaunch::itemCount() const {
    return std::reduce(size().global.begin(), size().global.end(), std::uint64_t{1}, std::multiplies());
}

std::uint64_t SanitizedLaunch::globalIdOf(std::uint64_t group, std::uint64_t item) const {
    std::uint64_t id = 0, stride = 1;
    for (std::size_t d = 0; d < size().global.size(); ++d) {
        // The last group is smaller where the local size does not divide the global size.
        const std::uint64_t groups = grid().groups.at(d), first = group % groups * size().local[d],
                            width = std::min<std::uint64_t>(size().local[d], size().global[d] - first);
        id += (first + item % width) * stride;
        group /= groups;
        item /= width;
        stride *= size().global[d];
    }
    return id;
}

std::array<std::uint64_t, 3> SanitizedLaunch::idsOf(std::uint64_t linearId) const {
    std::array<std::uint64_t, 3> ids{};
    for (std::size_t d = 0; d < size().global.size(); ++d) {
        ids.at(d) = linearId % size().global[d] + (size().offset.empty() ? 0 : size().offset[d]);
        linearId /= size().global[d];
    }
    return ids;
}

bool SanitizedLaunch::hasLocalMemory() const {
    return std::ranges::count(kernel.objects, AddressSpace::Local, &MemoryObject::space) > 0;
}

const BoundArgument* SanitizedLaunch::argumentOf(std::uint32_t object) const {
    const auto parameter = object < kernel.objects.size() ? kernel.objects[object].parameter : std::nullopt;
    return parameter && *parameter < arguments().size() ? &arguments()[*parameter] : nullptr;
}

std::uint64_t SanitizedLaunch::checkedBytesOf(const BoundArgument& argument) const {
    if (!argument.buffer)
        return argument.localBytes;
    const PlannedBuffer& buffer = setup.plan.buffers[*argument.buffer];
    const char* understated = std::getenv("CLWB_UNDERSTATE");
    if (!understated || !std::string_view(understated).starts_with(buffer.name + "="))
        return buffer.sizeBytes();
    const std::uint64_t count = std::strtoull(understated + buffer.name.size() + 1, nullptr, 10);
    return std::min(count, buffer.count) * buffer.type.sizeBytes();
}

bool SanitizedLaunch::mayChange(const BoundArgument& argument) const {
    return argument.buffer && std::ranges::any_of(arguments(), [&](const BoundArgument& other) {
               return other.writes && overlap(setup.plan.buffers[*other.buffer], setup.plan.buffers[*argument.buffer]);
           });
}

} // namespace clwb
