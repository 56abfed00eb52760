#include "core/engine/launch_recorder.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/engine/launch_trace.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace clwb {

namespace {

using recording_layout::headerSlots;
using recording_layout::RecorderSettings;
using RecordedEvent = recording_layout::Event;

constexpr std::uint64_t noLimit = UINT32_MAX;

Triple tripleOf(const std::vector<std::uint64_t>& values, std::uint64_t missing) {
    Triple triple{missing, missing, missing};
    std::ranges::copy(values, triple.begin());
    return triple;
}

std::uint64_t volumeOf(const Triple& size) {
    return size[0] * size[1] * size[2];
}

/// One group of a launch.
struct GroupPlace {
    std::uint64_t id = 0; ///< linear
    Triple start{};
    Triple size{};

    GroupPlace(const RecordedLaunch& launch, const Triple& item) {
        for (std::size_t d = 3; d-- > 0;) {
            const std::uint64_t position = (item[d] - launch.offset[d]) / launch.local[d],
                                first = position * launch.local[d];
            id = id * ((launch.global[d] + launch.local[d] - 1) / launch.local[d]) + position;
            start[d] = launch.offset[d] + first;
            size[d] = std::min(launch.local[d], launch.global[d] - first);
        }
    }

    std::uint64_t localIndexOf(const Triple& item) const {
        return item[0] - start[0] + size[0] * (item[1] - start[1] + size[1] * (item[2] - start[2]));
    }
};

void requireItem(const RecordedLaunch& launch, const Triple& item) {
    std::vector<std::string> ranges;
    bool isInside = true;
    for (std::size_t d = 0; d < 3; ++d) {
        isInside = isInside && item[d] - launch.offset[d] < launch.global[d];
        if (d < launch.dimensions)
            ranges.push_back(
                formatted("{} from {} to {}", "xyz"[d], launch.offset[d], launch.offset[d] + launch.global[d] - 1));
    }
    if (!isInside)
        refuse(Code::Usage, {},
               formatted("{} has no work-item ({}, {}, {}): its items have {}", launch.label, item[0], item[1], item[2],
                         joined(ranges)));
}

} // namespace

std::vector<std::uint64_t> recorderSetupOf(const SanitizedLaunch& launch, const RecorderSettings& settings,
                                           const Watch* watch) {
    std::vector<std::uint64_t> words{settings.firstItem, settings.firstStep, settings.lastStep, settings.eventsPerSite,
                                     settings.countSlots};
    for (const BoundArgument& argument : launch.arguments()) {
        const recording_layout::WatchedBytes watched =
            watch ? watch->seenFrom(argument) : recording_layout::WatchedBytes{};
        words.insert(words.end(), {static_cast<std::uint64_t>(watched.offset), watched.count});
    }
    return words;
}

const RecordedEvent* LaunchRecorder::Slices::sliceOf(std::size_t group, std::size_t item) const {
    return reinterpret_cast<const RecordedEvent*>(memory.values().data) +
           (group * itemsPerGroup + item) * (headerSlots + countSlots + eventsPerItem);
}

recording_layout::SliceHeader LaunchRecorder::Slices::headerOf(std::size_t group, std::size_t item) const {
    return *reinterpret_cast<const recording_layout::SliceHeader*>(sliceOf(group, item));
}

std::span<const RecordedEvent> LaunchRecorder::Slices::eventsOf(std::size_t group, std::size_t item) const {
    return {sliceOf(group, item) + headerSlots + countSlots,
            std::min<std::uint64_t>(headerOf(group, item).events, eventsPerItem)};
}

LaunchRecorder::LaunchRecorder(const SanitizedLaunch& launch, CheckedKernel& kernel, Execution& execution)
    : m_launch(launch), m_kernel(kernel), m_execution(execution), m_saved(launch, execution) {}

void LaunchRecorder::restoreBuffers() {
    if (std::exchange(m_hasLaunched, false))
        m_saved.restore();
}

LaunchRecorder::Slices LaunchRecorder::launch(TraceExtent extent, std::uint64_t itemsPerGroup,
                                              const RecorderSettings& settings, const Watch* watch) {
    restoreBuffers();
    m_hasLaunched = true;
    const std::uint64_t slots =
        extent.groups.size() * itemsPerGroup * (headerSlots + settings.countSlots + extent.eventsPerItem);
    Slices slices{itemsPerGroup, settings.countSlots, extent.eventsPerItem,
                  HostArray({ScalarKind::UChar}, slots * sizeof(RecordedEvent))};
    m_kernel.launchInto(m_launch, m_execution, {std::move(extent), itemsPerGroup, slices.memory},
                        recorderSetupOf(m_launch, settings, watch));
    return slices;
}

RecordedLaunch LaunchRecorder::describe() const {
    const Plan& plan = m_launch.setup.plan;
    const PlannedStep& step = m_launch.step();
    const WorkSize& size = m_launch.size();
    return {.at = m_launch.at(),
            .passes = passesOf(plan, step.authored),
            .hasCounter = !step.counters.empty(),
            .label = step.label,
            .dimensions = size.global.size(),
            .global = tripleOf(size.global, 1),
            .local = tripleOf(size.local, 1),
            .offset = tripleOf(size.offset, 0)};
}

std::vector<RecordedMemory> LaunchRecorder::memories() const {
    const std::vector<Placement> placements = placementsOf(m_launch);
    std::vector<RecordedMemory> memories;
    for (std::uint32_t object = 0; object < placements.size(); ++object) {
        const MemoryObject& declared = m_launch.kernel.objects[object];
        RecordedMemory& memory = memories.emplace_back(
            RecordedMemory{.allocation = placements[object].memory, .offsetBytes = placements[object].offsetBytes});
        const BoundArgument* argument = m_launch.argumentOf(object);
        memory.sizeBytes =
            argument ? m_launch.checkedBytesOf(*argument) : m_launch.kernel.outline.types.at(declared.type).bytes;
        if (argument && argument->buffer) {
            const PlannedBuffer& buffer = m_launch.setup.plan.buffers[*argument->buffer];
            memory.buffer = buffer.name;
            memory.pixelBytes = buffer.image() ? buffer.type.sizeBytes() : 0;
        }
    }
    return memories;
}

Recording LaunchRecorder::record(const RecordRequest& request, const Watch* watch) {
    Recording recording{.kernel = m_launch.kernel.name, .launch = describe(), .memories = memories()};
    recording.item = request.item.value_or(recording.launch.offset);
    requireItem(recording.launch, recording.item);
    const GroupPlace group(recording.launch, recording.item);
    const std::uint64_t own = group.localIndexOf(recording.item);
    recording.groupStart = group.start;
    recording.groupSize = group.size;

    bool isAlone = request.onlyThisItem;
    recording.firstStep = std::min(request.firstStep, noLimit);
    // The request's own choice of a part stands, even if the watched write is not in it.
    constexpr int mostAttempts = 5;
    for (int attemptsLeft = request.onlyThisItem || request.firstStep > 1 ? 1 : mostAttempts;;) {
        const std::uint64_t items = isAlone ? 1 : volumeOf(group.size), eventsPerItem = eventsPerLaunch / items;
        // Each step has an event, so an item is left to run until its slice is full at least.
        const std::uint64_t lastStep =
            request.mayRunPlainKernels || watch ? noLimit : recording.firstStep + eventsPerLaunch;
        const Slices slices = launch({{group.id}, eventsPerItem}, items,
                                     {isAlone ? own : 0, recording.firstStep, std::min(lastStep, noLimit)}, watch);
        const recording_layout::SliceHeader header = slices.headerOf(0, isAlone ? 0 : own);
        const std::uint64_t stepsKept = stepsAmong(slices.eventsOf(0, isAlone ? 0 : own), m_launch.kernel.sites);
        const std::uint64_t firstKept = std::max<std::uint64_t>(1, recording.firstStep);
        const bool lacksWrite = header.events > eventsPerItem && header.watchedStep + 1 >= firstKept + stepsKept;
        if (!lacksWrite || --attemptsLeft == 0) {
            for (std::uint64_t item = 0; item < items; ++item) {
                const std::span<const RecordedEvent> events = slices.eventsOf(0, item);
                recording.items.push_back(
                    {isAlone ? own : item, slices.headerOf(0, item), {events.begin(), events.end()}});
            }
            return recording;
        }
        if (isAlone || header.events > eventsPerLaunch)
            recording.firstStep =
                header.watchedStep - std::min<std::uint64_t>(header.watchedStep, (isAlone ? 1 : items) * stepsKept / 2);
        isAlone = true;
    }
}

CountedLaunch LaunchRecorder::count() {
    constexpr std::uint64_t groupsProbed = 4, fewestGroups = 32, fewestEventsPerSite = 8,
                            stepsToRun = std::uint64_t{1} << 26;
    const GroupGrid grid = m_launch.grid();
    const std::vector<Site>& sites = m_launch.kernel.sites;
    RecorderSettings settings{.lastStep = noLimit, .eventsPerSite = noLimit, .countSlots = (sites.size() + 3) / 4};

    // A first launch only learns how long the items are, and how many sites give them events.
    const std::vector<std::uint64_t> probed = sampleOf(grid.groups, groupsProbed);
    const Slices probe = launch({probed, 0}, grid.itemsPerGroup, settings, nullptr);
    std::uint64_t longestItem = 0, mostSteps = 1;
    for (std::size_t group = 0; group < probed.size(); ++group)
        for (std::size_t item = 0; item < grid.itemsPerGroup; ++item) {
            longestItem = std::max<std::uint64_t>(longestItem, probe.headerOf(group, item).events);
            mostSteps = std::max<std::uint64_t>(mostSteps, probe.headerOf(group, item).steps);
        }
    const auto sitesWithEvents = static_cast<std::uint64_t>(std::ranges::count_if(sites, [](const Site& site) {
        return site.kind == SiteKind::Branch ||
               (site.kind == SiteKind::Access && site.space != AddressSpace::Private) || site.kind == SiteKind::Pixel;
    }));

    // All groups are counted if each can keep a few events of each site. Otherwise, as many as can keep all their
    // events, but enough for a fair sample.
    const std::uint64_t fixedSlots = headerSlots + settings.countSlots;
    const auto groupsThatFit = [&](std::uint64_t events) {
        return eventsPerLaunch / grid.itemsPerGroup / (fixedSlots + events);
    };
    const std::uint64_t mostGroups =
        std::min(groupsThatFit(std::min(longestItem, fewestEventsPerSite * sitesWithEvents)),
                 stepsToRun / grid.itemsPerGroup / mostSteps);
    const std::uint64_t wanted = grid.groupCount() <= mostGroups
                                     ? grid.groupCount()
                                     : std::clamp(std::max(groupsThatFit(longestItem), fewestGroups), groupsProbed,
                                                  std::max(groupsProbed, mostGroups));
    const std::vector<std::uint64_t> groups = evenSampleOf(grid.groupCount(), wanted);

    const std::uint64_t slots = std::max(eventsPerLaunch / grid.itemsPerGroup / groups.size(), fixedSlots + 1);
    const std::uint64_t eventsThatFit = std::min(slots - fixedSlots, 4 * longestItem + 16 * sitesWithEvents);
    const auto launchWith = [&](std::uint64_t eventsPerSite) {
        settings.eventsPerSite = eventsPerSite;
        m_counted = launch({groups, eventsThatFit}, grid.itemsPerGroup, settings, nullptr);
        for (std::size_t group = 0; group < groups.size(); ++group)
            for (std::size_t item = 0; item < grid.itemsPerGroup; ++item)
                if (m_counted.headerOf(group, item).events > eventsThatFit)
                    return false;
        return true;
    };
    if (longestItem > eventsThatFit || !launchWith(noLimit))
        launchWith(std::max<std::uint64_t>(1, eventsThatFit / std::max<std::uint64_t>(1, sitesWithEvents)));

    CountedLaunch counted{describe(), memories(), {}, grid.groupCount(), settings.eventsPerSite};
    for (std::size_t group = 0; group < groups.size(); ++group) {
        // The first and the last group are always sampled, and are often unlike the rest, so they stand for no others.
        const bool standsForOthers = group > 0 && group + 1 < groups.size();
        CountedLaunch::Group& added = counted.groups.emplace_back();
        if (standsForOthers)
            added.weight = static_cast<double>(grid.groupCount() - 2) / static_cast<double>(groups.size() - 2);
        for (std::size_t item = 0; item < grid.itemsPerGroup; ++item) {
            counted.itemsWithFaults += m_counted.headerOf(group, item).hasFault() ? 1 : 0;
            added.items.push_back(
                {{reinterpret_cast<const std::uint32_t*>(m_counted.sliceOf(group, item) + headerSlots), sites.size()},
                 m_counted.eventsOf(group, item)});
        }
    }
    return counted;
}

} // namespace clwb
