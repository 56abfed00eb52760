#include "core/replay/origins.h"

#include "core/base/format.h"
#include "core/base/text.h"

namespace clwb::replaying {
namespace {

struct FoundWrite {
    Moment moment;
    Index effect = 0;
    std::uint32_t phase = 0;
    bool isAtomic = false;
    bool isCollective = false;
    /// Whether it stored the bytes that the read got. Nothing if either value is not known.
    std::optional<bool> storedWhatWasRead;
};

/// Looks through the group's writes for those to the bytes of one read.
class OriginSearch {
public:
    OriginSearch(const RecordedGroup& group, Moment moment, Index read)
        : m_group(group), m_moment(moment), m_read(read), m_reader(group.index(moment.item)),
          m_phase(m_reader.eventOf(stepIndexOf(moment)).barriers()), m_extent(m_reader.extentOf(readEffect())),
          m_ranges(m_extent.usedRanges()), m_value(m_reader.valueOf(readEffect())) {
        for (std::size_t item = 0; item < group.itemCount(); ++item)
            searchItem(item);
    }

    std::optional<FoundWrite> ordered;   ///< the last one that certainly came before the read
    bool orderedHasRival = false;        ///< another item wrote there between the same two barriers
    std::optional<FoundWrite> unordered; ///< of another item, between the same two barriers as the read
    bool groupWritesMemory = false;      ///< anywhere in the same buffer

private:
    const Effect& readEffect() const { return m_reader.effects()[m_read]; }

    /// What to add to the offsets of `object` to get those of the read's object. Nothing if they cannot overlap.
    std::optional<std::int64_t> shiftOf(std::uint32_t object) const {
        if (object == readEffect().object)
            return 0;
        const RecordedMemory &read = m_group.recording().memories[readEffect().object],
                             &written = m_group.recording().memories[object];
        if (read.buffer.empty() || written.buffer.empty() || read.allocation != written.allocation)
            return std::nullopt;
        return static_cast<std::int64_t>(written.offsetBytes - read.offsetBytes);
    }

    /// Nothing if the write misses the read's bytes.
    std::optional<FoundWrite> compareWrite(std::size_t item, Index step, Index position, std::int64_t shift) const {
        const ItemIndex& index = m_group.index(item);
        const Effect& effect = index.effects()[position];
        Extent extent = index.extentOf(effect);
        extent.whole.offset += shift;
        if (!extent.whole.overlaps(m_extent.whole))
            return std::nullopt;
        const Contents value = index.valueOf(effect);
        std::optional<FoundWrite> found;
        for (const ByteRange& written : extent.usedRanges()) {
            for (const ByteRange& read : m_ranges) {
                if (!found && written.overlaps(read))
                    found = {{item, step},
                             position,
                             index.eventOf(step).barriers(),
                             index.siteOf(effect).isAtomic,
                             index.siteOf(effect).isCollective,
                             std::nullopt};
                for (auto at = std::max(written.offset, read.offset); at < std::min(written.end(), read.end()); ++at) {
                    const std::int64_t own = at - m_extent.whole.offset, other = at - extent.whole.offset;
                    if (m_value.markAt(own) != Contents::Mark::Set || value.markAt(other) != Contents::Mark::Set)
                        break;
                    found->storedWhatWasRead =
                        found->storedWhatWasRead.value_or(true) &&
                        m_value.bytes[static_cast<std::size_t>(own)] == value.bytes[static_cast<std::size_t>(other)];
                }
            }
        }
        return found;
    }

    void searchItem(std::size_t item) {
        const ItemIndex& index = m_group.index(item);
        for (Index step = 0; step < index.stepCount(); ++step) {
            for (Index position = index.firstEffect(step); position < index.endEffect(step); ++position) {
                const Effect& effect = index.effects()[position];
                if (effect.kind != Effect::Kind::Write || index.isRefused(effect))
                    continue;
                const std::optional<std::int64_t> shift = shiftOf(effect.object);
                groupWritesMemory = groupWritesMemory || shift;
                if (!shift || index.eventOf(step).barriers() > m_phase || (item == m_moment.item && position > m_read))
                    continue;
                if (const std::optional<FoundWrite> write = compareWrite(item, step, position, *shift))
                    addWrite(*write);
            }
        }
    }

    void addWrite(const FoundWrite& write) {
        // An async copy is ordered by the wait for it, which needs no barrier.
        if (write.phase == m_phase && write.moment.item != m_moment.item && !write.isCollective) {
            if (!unordered || unordered->storedWhatWasRead != true)
                unordered = write;
        } else if (!ordered || write.phase > ordered->phase) {
            ordered = write;
            orderedHasRival = false;
        } else if (write.phase == ordered->phase) {
            const bool isRival = write.moment.item != ordered->moment.item;
            orderedHasRival = orderedHasRival || isRival;
            if (!isRival || ordered->storedWhatWasRead != true)
                ordered = write;
        }
    }

    const RecordedGroup& m_group;
    Moment m_moment;
    Index m_read;
    const ItemIndex& m_reader;
    std::uint32_t m_phase;
    Extent m_extent;
    std::vector<ByteRange> m_ranges;
    Contents m_value;
};

bool isWholeGroup(const RecordedGroup& group) {
    const Recording& recording = group.recording();
    const Triple& size = recording.groupSize;
    return recording.firstStep <= 1 && recording.items.size() >= size[0] * size[1] * size[2] &&
           std::ranges::none_of(recording.items, &RecordedItem::isCut);
}

std::string unorderedRemark(const RecordedGroup& group, const FoundWrite& write, const ShownAccess& read,
                            bool isOrigin) {
    const int line = group.index(write.moment.item).siteOf(stepIndexOf(write.moment)).line;
    if (write.isAtomic && read.isAtomic)
        return formatted("Atomics of other work-items also change {}, in an order that is not recorded.", read.place);
    if (isOrigin)
        return "No barrier orders the write before the read.";
    return formatted("At line {}, {} writes {}, and no barrier orders that write before this read.", line,
                     group.itemName(write.moment.item), read.place);
}

} // namespace

Origin findOrigin(const RecordedGroup& group, Moment moment, const ShownAccess& read) {
    const ItemIndex& index = group.index(moment.item);
    const Index step = stepIndexOf(moment);
    if (read.order < index.firstEffect(step) || read.order >= index.endEffect(step) ||
        !index.isSharedAccess(index.effects()[read.order]))
        return {};
    const std::uint32_t object = index.effects()[read.order].object;
    if (read.isRefused)
        return {.remark = formatted("The access to {} is invalid, so its value has no origin.", read.place)};
    if (object <= nullObject || read.offsetBytes < 0)
        return {.remark = "Where this access lies is not known, so its origin cannot be found."};
    const RecordedMemory& memory = group.recording().memories[object];
    if (read.space != AddressSpace::Local && memory.buffer.empty())
        return {.remark = formatted("{} gets its first value from the program's source.", read.memory)};

    const OriginSearch search(group, moment, static_cast<Index>(read.order));
    const auto &ordered = search.ordered, &unordered = search.unordered;
    Origin origin;
    std::vector<std::string> remarks;
    const bool onlyUnorderedFits =
        unordered && (ordered ? unordered->storedWhatWasRead == true && ordered->storedWhatWasRead != true
                              : unordered->storedWhatWasRead == true || memory.buffer.empty());
    if (unordered)
        remarks.push_back(unorderedRemark(group, *unordered, read, onlyUnorderedFits));
    if (onlyUnorderedFits) {
        origin.moment = unordered->moment;
    } else if (ordered) {
        origin.moment = ordered->moment;
        if (search.orderedHasRival)
            remarks.push_back(formatted("Several work-items wrote {} between the same two barriers.", read.place));
        if (ordered->storedWhatWasRead == false)
            remarks.emplace_back("This write stored another value than the one that was read, so a write that is not "
                                 "recorded came after it.");
    } else if (!memory.buffer.empty()) {
        origin.earlier = WatchedMemory{.name = memory.buffer,
                                       .offsetBytes = static_cast<std::uint64_t>(read.offsetBytes),
                                       .bytes = read.bytes,
                                       .before = group.recording().launch.at};
        if (search.groupWritesMemory)
            remarks.push_back(
                formatted("This launch writes {} too, and its other work-groups are not recorded.", memory.buffer));
    } else if (isWholeGroup(group)) {
        remarks.push_back(
            formatted("Nothing wrote {} before this read. Local memory starts with any value.", read.place));
    } else {
        remarks.push_back(formatted("No recorded step wrote {} before this read.", read.place));
    }
    if (!isWholeGroup(group) && (!origin.earlier || search.groupWritesMemory))
        remarks.emplace_back("Only a part of the work-group's steps is recorded.");
    origin.remark = joined(remarks, " ");
    return origin;
}

} // namespace clwb::replaying
