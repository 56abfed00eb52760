#include "core/replay/local_memory.h"

#include <numeric>

namespace clwb::replaying {
namespace {

/// A larger array is shown only up to here.
constexpr std::uint64_t mostLocalBytes = 1 << 20;

} // namespace

LocalMemory::LocalMemory(const Recording& recording, std::vector<const ItemIndex*> items, std::uint32_t object)
    : m_items(std::move(items)), m_object(object) {
    const InstrumentedKernel& kernel = m_items.front()->kernel();
    const MemoryObject& memory = kernel.objects[object];
    const std::uint64_t size = memory.parameter && object < recording.memories.size()
                                   ? recording.memories[object].sizeBytes
                                   : typeAt(kernel, memory.type).bytes;
    m_unitBytes = m_sizeBytes = static_cast<std::int64_t>(std::min(size, mostLocalBytes));
    for (const ItemIndex* index : m_items)
        for (const Effect& effect : index->effects())
            if (effect.object == object && index->isSharedAccess(effect) && !index->isRefused(effect))
                for (const ByteRange& range : index->extentOf(effect).usedRanges())
                    m_unitBytes = std::gcd(m_unitBytes, std::gcd(range.offset, range.bytes));
    m_unitBytes = std::max<std::int64_t>(1, m_unitBytes);

    for (Index item = 0; item < m_items.size(); ++item) {
        const ItemIndex& index = *m_items[item];
        for (Index step = 0; step < index.stepCount(); ++step)
            for (Index effect = index.firstEffect(step); effect < index.endEffect(step); ++effect)
                addAccess(item, effect, index.eventOf(step).barriers());
    }
    std::ranges::sort(m_writes);
    std::ranges::sort(m_reads);
    std::ranges::sort(m_wideWrites, {}, &WideWrite::touch);
    findIncompletePhases(recording);
}

void LocalMemory::addAccess(Index item, Index position, std::uint32_t phase) {
    const ItemIndex& index = *m_items[item];
    const Effect& effect = index.effects()[position];
    if (!index.isSharedAccess(effect) || index.isRefused(effect))
        return;
    const bool writes = effect.kind == Effect::Kind::Write;
    const AddressSpace space = index.spaceOf(effect);
    if (writes && effect.object == unknownObject && (space == AddressSpace::Local || space == AddressSpace::Generic))
        m_wideWrites.push_back({{0, phase, item, position}, {0, m_sizeBytes}});
    if (effect.object != m_object || (!writes && effect.value == noIndex))
        return;
    for (const ByteRange& range : index.extentOf(effect).usedRanges()) {
        if (index.siteOf(effect).isCollective) {
            if (writes)
                m_wideWrites.push_back({{0, phase, item, position}, range});
            continue;
        }
        for (auto at = std::max<std::int64_t>(0, range.offset); at < std::min(range.end(), m_sizeBytes);
             at += m_unitBytes)
            (writes ? m_writes : m_reads)
                .push_back({static_cast<std::uint32_t>(at / m_unitBytes), phase, item, position});
    }
}

void LocalMemory::findIncompletePhases(const Recording& recording) {
    const Triple& size = recording.groupSize;
    if (m_items.size() < size[0] * size[1] * size[2])
        m_endCompletePhase = 0;
    for (const ItemIndex* index : m_items) {
        if (index->isWhole())
            continue;
        if (index->stepCount() == 0) {
            m_endCompletePhase = 0;
            continue;
        }
        if (index->beginsLate())
            m_firstCompletePhase =
                std::max(m_firstCompletePhase, std::uint64_t{index->eventOf(Index{0}).barriers()} + 1);
        if (index->item().isCut())
            m_endCompletePhase =
                std::min<std::uint64_t>(m_endCompletePhase, index->eventOf(index->stepCount() - 1).barriers());
    }
}

std::optional<std::uint32_t> LocalMemory::lastIncompletePhaseBefore(std::uint32_t phase) const {
    if (phase > m_endCompletePhase)
        return phase - 1;
    if (phase == 0 || m_firstCompletePhase == 0)
        return std::nullopt;
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(phase, m_firstCompletePhase) - 1);
}

Contents LocalMemory::unitValueOf(const Touch& touch) const {
    const ItemIndex& index = *m_items[touch.item];
    const Effect& effect = index.effects()[touch.effect];
    Contents value(static_cast<std::size_t>(m_unitBytes), Contents::Mark::NotRecorded);
    value.store({0, m_unitBytes}, index.valueOf(effect),
                index.extentOf(effect).whole.offset - rangeOf(touch.unit).offset);
    return value;
}

/// Whether all items that wrote a unit in one phase left the same value, so that their order does not matter.
bool LocalMemory::writersAgree(Touches writes) const {
    if (writes.front().item == writes.back().item)
        return true;
    const Contents last = unitValueOf(writes.back());
    for (std::size_t i = 0; i + 1 < writes.size(); ++i) {
        if (writes[i].item == writes[i + 1].item)
            continue;
        const Contents other = unitValueOf(writes[i]);
        if (other.bytes != last.bytes || other.marks != last.marks)
            return false;
    }
    return true;
}

/// Another item's async copy counts from the start of its phase, since no barrier marks its end.
const LocalMemory::Touch* LocalMemory::lastWideWrite(const Touch& now) const {
    auto write = std::ranges::upper_bound(m_wideWrites, Touch{0, now.phase, noIndex, noIndex}, {}, &WideWrite::touch);
    while (write != m_wideWrites.begin()) {
        const Touch& touch = (--write)->touch;
        const bool isLater = touch.phase == now.phase && touch.item == now.item && touch.effect >= now.effect;
        if (!isLater && write->range.overlaps(rangeOf(now.unit)))
            return &touch;
    }
    return nullptr;
}

/// A read that shows what the unit holds at `now`, given that nothing is known of it since `after`.
const LocalMemory::Touch* LocalMemory::tellingRead(const Touch& now, const Touch& after) const {
    const auto own = std::ranges::lower_bound(m_reads, now);
    if (own != m_reads.begin()) {
        const Touch& read = own[-1];
        const bool isLater = after.phase < now.phase || (after.item == now.item && after.effect < read.effect);
        if (read.unit == now.unit && read.phase == now.phase && read.item == now.item && isLater)
            return &read;
    }
    const auto read = std::ranges::upper_bound(m_reads, Touch{now.unit, after.phase, noIndex, noIndex});
    if (read == m_reads.end() || read->unit != now.unit || read->phase > now.phase)
        return nullptr;
    // It tells nothing if a write may have come before it.
    const auto first = std::ranges::lower_bound(m_writes, Touch{now.unit, read->phase, 0, 0});
    const auto end = std::ranges::upper_bound(m_writes, Touch{now.unit, read->phase, noIndex, noIndex});
    if (first != end && (*first < *read || end[-1].item != read->item))
        return nullptr;
    const Touch* wide = lastWideWrite(*read);
    return wide && wide->phase == read->phase ? nullptr : &*read;
}

void LocalMemory::fillUnit(View& view, const Touch& now) const {
    // The last write is the item's own in this phase, or else one of the latest earlier phase that has any.
    auto end = std::ranges::lower_bound(m_writes, now);
    const bool isOwn =
        end != m_writes.begin() && end[-1].unit == now.unit && end[-1].phase == now.phase && end[-1].item == now.item;
    if (!isOwn)
        end = std::ranges::lower_bound(m_writes, Touch{now.unit, now.phase, 0, 0});
    const Touch* writer = end != m_writes.begin() && end[-1].unit == now.unit ? &end[-1] : nullptr;
    bool isProven = writer != nullptr;
    if (writer && !isOwn)
        isProven = writersAgree({std::ranges::lower_bound(m_writes, Touch{now.unit, writer->phase, 0, 0}), end});

    if (const Touch* wide = lastWideWrite(now)) {
        const bool isEarlier =
            writer && (wide->phase < writer->phase ||
                       (wide->phase == writer->phase && wide->item == writer->item && wide->effect < writer->effect));
        if (!isEarlier) {
            writer = wide;
            isProven = false;
        }
    }
    std::optional<Touch> unknownSince = writer ? std::optional(*writer) : std::nullopt;
    const std::optional<std::uint32_t> gap = lastIncompletePhaseBefore(now.phase);
    if (gap && (!writer || writer->phase < *gap)) {
        unknownSince = Touch{now.unit, *gap, noIndex, noIndex};
        writer = nullptr;
        isProven = false;
    }
    if (!unknownSince)
        return;

    Contents value = isProven ? unitValueOf(*writer) : Contents();
    if (value.markAt(0) != Contents::Mark::Set)
        if (const Touch* read = tellingRead(now, *unknownSince))
            value = unitValueOf(*read);
    view.contents.store(rangeOf(now.unit), value, rangeOf(now.unit).offset);
    if (writer)
        view.writers[now.unit] = Moment{writer->item, m_items[writer->item]->stepOf(writer->effect)};
}

LocalMemory::View LocalMemory::viewAt(Moment moment) const {
    const ItemIndex& index = *m_items[moment.item];
    const auto step = static_cast<Index>(moment.step);
    const auto units = static_cast<std::uint32_t>(m_sizeBytes / m_unitBytes);
    View view{{static_cast<std::size_t>(m_sizeBytes),
               index.beginsLate() ? Contents::Mark::NotRecorded : Contents::Mark::NeverSet},
              m_unitBytes,
              std::vector<std::optional<Moment>>(units)};
    // What is shown for a step is the state after it, and so after its barrier.
    const std::uint32_t phase = index.eventOf(step).barriers() + (index.siteOf(step).hasBarrier ? 1 : 0);
    for (std::uint32_t unit = 0; unit < units; ++unit)
        fillUnit(view, {unit, phase, static_cast<Index>(moment.item), index.endEffect(step)});
    return view;
}

} // namespace clwb::replaying
