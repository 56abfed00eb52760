#include "core/engine/launch_trace.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb {
namespace {

/// A global allocation is numbered by the first object that lies in it, and a local one by its own object.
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

/// A group that waits for another would never end if that one did not run.
bool mayWaitForOtherGroups(const InstrumentedKernel& kernel) {
    return std::ranges::any_of(kernel.sites,
                               [](const Site& site) { return site.reads && (site.isAtomic || site.isVolatile); });
}

} // namespace

bool needsTrace(const SanitizedLaunch& launch) {
    const auto isWrite = [](const Site& site) { return site.kind == SiteKind::Access && site.writes; };
    const auto isWrittenBuffer = [](const BoundArgument& argument) {
        return argument.writes && argument.parameter.kind == ParameterKind::Global;
    };
    return launch.hasLocalMemory() || (launch.itemCount() > 1 && std::ranges::any_of(launch.kernel.sites, isWrite) &&
                                       std::ranges::any_of(launch.arguments(), isWrittenBuffer));
}

LaunchTracer::LaunchTracer(const SanitizedLaunch& launch, CheckedKernel& kernel, Execution& execution)
    : m_launch(launch), m_kernel(kernel), m_execution(execution),
      m_queue(execution.queues()[launch.step().spec.queue]) {
    constexpr std::uint64_t groupsCounted = 4;
    saveBuffers();
    m_longestItem = record({sampleOf(launch.grid().groups, groupsCounted), 0}).trace.longestItem();
}

void LaunchTracer::saveBuffers() {
    for (const BoundArgument& argument : m_launch.arguments())
        if (argument.writes) {
            m_saved.push_back({m_execution.valuesOf(*argument.buffer)});
            m_savedBytes += m_saved.back().region.sizeBytes;
        }
    const auto refuseForRoom = [&] {
        refuse(Code::NoSanitizer, "/buffers",
               formatted("{} has no room for a copy of the {} that {} may write: make the buffers smaller",
                         m_launch.device().summary.name, bytesText(m_savedBytes), m_launch.kernel.name));
    };
    if (m_launch.device().summary.kind == DeviceKind::Cpu && m_savedBytes > availableMemoryBytes().value_or(UINT64_MAX))
        refuseForRoom();
    try {
        for (SavedBuffer& saved : m_saved) {
            saved.copy = Region::all(Memory::buffer(m_launch.setup.context, "the copy of " + saved.region.memory.name,
                                                    {}, saved.region.sizeBytes, nullptr));
            m_queue.copy(saved.region, saved.copy).wait(saved.copy.memory.name);
        }
    } catch (const OpenClError& error) {
        if (error.code != CL_MEM_OBJECT_ALLOCATION_FAILURE)
            throw;
        refuseForRoom();
    }
}

std::uint64_t LaunchTracer::wholeCost() const {
    constexpr std::uint64_t savedBytesPerEvent = 256;
    return std::min(m_launch.itemCount(), eventsPerLoop) * (m_longestItem + 1) + m_savedBytes / savedBytesPerEvent;
}

LaunchTracer::Recording LaunchTracer::recordWithin(std::uint64_t budget) {
    // Groups that were not counted may have longer items, and so may a launch whose items contend for an atomic.
    constexpr int mostAttempts = 3;
    const GroupGrid grid = m_launch.grid();
    Recording recording = record(extentWithin(budget, grid, m_longestItem));
    for (int attempt = 1; attempt < mostAttempts && !recording.outcome.spoilsTrace(); ++attempt) {
        const std::uint64_t longest = recording.trace.longestItem();
        TraceExtent larger = extentWithin(budget, grid, longest * static_cast<std::uint64_t>(attempt));
        if (longest <= recording.trace.eventsPerItem || larger.eventsPerItem <= recording.trace.eventsPerItem)
            break;
        recording = record(std::move(larger));
    }
    return recording;
}

LaunchTracer::Recording LaunchTracer::record(TraceExtent extent) {
    const std::uint64_t itemsPerGroup = m_launch.grid().itemsPerGroup;
    const std::uint64_t events = extent.groups.size() * itemsPerGroup * (extent.eventsPerItem + 1);
    const HostArray host({ScalarKind::UChar}, events * sizeof(TraceEvent));
    std::byte* data = host.values().data;
    const TraceRequest request{extent, mayWaitForOtherGroups(m_launch.kernel),
                               Memory::buffer(m_launch.setup.context, "the trace", {.pointer = HostPointer::Use},
                                              events * sizeof(TraceEvent), data)};
    CheckedLaunch outcome = m_kernel.launch(m_launch, m_execution, &request);
    m_queue.read(Region::all(request.memory), data).wait(request.memory.name);
    for (const SavedBuffer& saved : m_saved)
        m_queue.copy(saved.copy, saved.region).wait(saved.copy.memory.name);
    return {{m_launch.kernel.sites,
             placementsOf(m_launch),
             std::move(extent.groups),
             itemsPerGroup,
             extent.eventsPerItem,
             {reinterpret_cast<const TraceEvent*>(data), events}},
            std::move(outcome),
            host};
}

} // namespace clwb
