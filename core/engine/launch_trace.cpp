#include "core/engine/launch_trace.h"

#include <algorithm>

namespace clwb {
std::vector<Placement> placementsOf(const SanitizedLaunch& launch) {
    std::vector<Placement> placements(launch.kernel.objects.size());
    std::map<std::size_t, std::uint32_t> memoryOfRoot;
    for (std::uint32_t object = nullObject + 1; object < placements.size(); ++object) {
        const BoundArgument* argument = launch.argumentOf(object);
        placements[object] = {launch.kernel.objects[object].space, object};
        if (!argument || !argument->buffer)
            continue;
        const PlannedBuffer& buffer = launch.setup.plan.buffers[*argument->buffer];
        placements[object] = {AddressSpace::Global, memoryOfRoot.try_emplace(buffer.root, object).first->second,
                              buffer.offsetBytes()};
    }
    return placements;
}

bool needsTrace(const SanitizedLaunch& launch) {
    const auto isWrite = [](const Site& site) { return site.kind == SiteKind::Access && site.writes; };
    const auto isWrittenBuffer = [](const BoundArgument& argument) {
        return argument.writes && argument.parameter.kind == ParameterKind::Global;
    };
    return launch.hasLocalMemory() || (launch.itemCount() > 1 && std::ranges::any_of(launch.kernel.sites, isWrite) &&
                                       std::ranges::any_of(launch.arguments(), isWrittenBuffer));
}

LaunchTracer::LaunchTracer(const SanitizedLaunch& launch, CheckedKernel& kernel, Execution& execution)
    : m_launch(launch), m_kernel(kernel), m_execution(execution), m_saved(launch, execution) {
    constexpr std::uint64_t groupsCounted = 4;
    m_longestItem = record({sampleOf(launch.grid().groups, groupsCounted), 0}).trace.longestItem();
}

std::uint64_t LaunchTracer::wholeCost() const {
    constexpr std::uint64_t savedBytesPerEvent = 256;
    return std::min(m_launch.itemCount(), eventsPerLoop) * (m_longestItem + 1) +
           m_saved.sizeBytes() / savedBytesPerEvent;
}

LaunchTracer::Traced LaunchTracer::recordWithin(std::uint64_t budget) {
    // Groups that were not counted may have longer items, and so may a launch whose items contend for an atomic.
    constexpr int mostAttempts = 3;
    const GroupGrid grid = m_launch.grid();
    Traced traced = record(extentWithin(budget, grid, m_longestItem));
    for (int attempt = 1; attempt < mostAttempts && !traced.outcome.spoilsTrace(); ++attempt) {
        const std::uint64_t longest = traced.trace.longestItem();
        TraceExtent larger = extentWithin(budget, grid, longest * static_cast<std::uint64_t>(attempt));
        if (longest <= traced.trace.eventsPerItem || larger.eventsPerItem <= traced.trace.eventsPerItem)
            break;
        traced = record(std::move(larger));
    }
    return traced;
}

LaunchTracer::Traced LaunchTracer::record(TraceExtent extent) {
    const std::uint64_t itemsPerGroup = m_launch.grid().itemsPerGroup;
    const std::uint64_t events = extent.groups.size() * itemsPerGroup * (extent.eventsPerItem + 1);
    const HostArray host({ScalarKind::UChar}, events * sizeof(TraceEvent));
    CheckedLaunch outcome = m_kernel.launchInto(m_launch, m_execution, {extent, itemsPerGroup, host});
    m_saved.restore();
    return {{m_launch.kernel.sites,
             placementsOf(m_launch),
             std::move(extent.groups),
             itemsPerGroup,
             extent.eventsPerItem,
             {reinterpret_cast<const TraceEvent*>(host.values().data), events}},
            std::move(outcome),
            host};
}

} // namespace clwb
