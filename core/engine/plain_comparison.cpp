#include "core/engine/plain_comparison.h"

#include "core/engine/transfers.h"
#include "core/trace/trace.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clwb {

namespace {

using ByteRuns = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

ByteRuns mergedRuns(ByteRuns runs) {
    std::ranges::sort(runs);
    ByteRuns merged;
    for (const auto& run : runs) {
        if (!merged.empty() && run.first <= merged.back().second)
            merged.back().second = std::max(merged.back().second, run.second);
        else
            merged.push_back(run);
    }
    return merged;
}

} // namespace

RecordedWrites::RecordedWrites(const SanitizedLaunch& launch, const Recording& recording, const Execution& execution)
    : m_launch(launch), m_execution(execution) {
    for (const RecordedItem& item : recording.items)
        for (const recording_layout::Event& event : item.events)
            addRuns(event);
    for (auto& [index, written] : m_buffers) {
        const PlannedBuffer& buffer = launch.setup.plan.buffers[index];
        written.runs = mergedRuns(std::move(written.runs));
        // Whole elements are read, and an image only as a whole.
        const std::uint64_t element = buffer.type.sizeBytes();
        written.firstByte = buffer.image() ? 0 : written.runs.front().first / element * element;
        const std::uint64_t end =
            buffer.image() ? buffer.sizeBytes() : (written.runs.back().second + element - 1) / element * element;
        written.bytes = read(index, written.firstByte, end - written.firstByte);
    }
}

void RecordedWrites::addRuns(const recording_layout::Event& event) {
    if (event.part() != recording_layout::Part::Main || event.site() >= m_launch.kernel.sites.size())
        return;
    const Site& site = m_launch.kernel.sites[event.site()];
    if ((site.kind != SiteKind::Access && site.kind != SiteKind::Pixel) || !site.writes || site.isAtomic ||
        site.hasRoughExtent)
        return;
    const BoundArgument* argument = m_launch.argumentOf(event.object());
    if (!argument || !argument->buffer || event.offset() < 0)
        return;
    const PlannedBuffer& buffer = m_launch.setup.plan.buffers[*argument->buffer];
    const auto add = [&](std::uint64_t first, std::uint64_t count) {
        if (count > 0 && first + count <= buffer.sizeBytes())
            m_buffers[*argument->buffer].runs.emplace_back(first, first + count);
    };
    const auto offset = static_cast<std::uint64_t>(event.offset());
    if (site.kind == SiteKind::Pixel)
        add(offset * buffer.type.sizeBytes(), buffer.type.sizeBytes());
    else if (site.isCollective)
        add(offset, event.context());
    else
        forEachByteRun(site, event.bytes(),
                       [&](std::uint32_t first, std::uint32_t count) { add(offset + first, count); });
}

std::vector<std::byte> RecordedWrites::read(std::size_t buffer, std::uint64_t firstByte, std::uint64_t count) const {
    std::vector<std::byte> bytes(count);
    getUntimed(m_launch.setup.context, m_execution.queues()[m_launch.step().spec.queue],
               {m_execution.memories()[buffer], firstByte, count}, bytes.data());
    return bytes;
}

void RecordedWrites::compareBuffer(std::size_t buffer, const WrittenBuffer& written,
                                   PlainComparison& comparison) const {
    const Plan& plan = m_launch.setup.plan;
    const std::vector<std::byte> plain = read(buffer, written.firstByte, written.bytes.size());
    const std::uint64_t elementBytes = plan.buffers[buffer].type.sizeBytes();
    // A struct is compared field by field, which leaves out its padding.
    std::vector<std::size_t> parts = plan.fieldsOf(plan.buffers[buffer].root);
    if (parts.empty())
        parts = {buffer};

    const auto compareScalar = [&](const PlannedBuffer& part, std::uint64_t index, std::uint64_t offset) {
        const ScalarKind kind = part.type.scalar;
        const std::byte *ours = &written.bytes[offset - written.firstByte],
                        *theirs = &plain[offset - written.firstByte];
        ++comparison.compared;
        if (std::memcmp(ours, theirs, sizeOf(kind)) == 0)
            return;
        const Number recorded = loadScalar(kind, ours), wanted = loadScalar(kind, theirs);
        if (std::isnan(recorded.real()) && std::isnan(wanted.real()))
            return;
        ++comparison.different;
        const PlainDifference difference{part.name, index, kind, recorded, wanted};
        if (!comparison.first || (comparison.first->isOfRoundingSize() && !difference.isOfRoundingSize()))
            comparison.first = difference;
    };
    for (const auto& [from, to] : written.runs)
        for (std::uint64_t element = from / elementBytes; element * elementBytes < to; ++element)
            for (const std::size_t index : parts) {
                const PlannedBuffer& part = plan.buffers[index];
                for (std::uint64_t lane = 0; lane < part.type.lanes; ++lane) {
                    const std::uint64_t offset =
                        element * elementBytes + part.fieldOffsetBytes + lane * sizeOf(part.type.scalar);
                    if (offset >= from && offset < to)
                        compareScalar(part, element * part.type.lanes + lane, offset);
                }
            }
}

PlainComparison RecordedWrites::compare() const {
    PlainComparison comparison;
    for (const auto& [buffer, written] : m_buffers)
        compareBuffer(buffer, written, comparison);
    return comparison;
}

} // namespace clwb
