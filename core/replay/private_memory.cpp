#include "core/replay/private_memory.h"

namespace clwb::replaying {
namespace {

/// A larger variable is shown only up to here.
constexpr std::uint64_t mostVariableBytes = 1 << 20;

/// A write through a pointer whose object is not known may have changed any variable.
bool mayChangeAnyVariable(const ItemIndex& index, const Effect& effect) {
    const AddressSpace space = index.spaceOf(effect);
    return effect.kind == Effect::Kind::Write && effect.object == unknownObject && !index.isRefused(effect) &&
           (space == AddressSpace::Private || space == AddressSpace::Generic);
}

} // namespace

PrivateMemory::PrivateMemory(const ItemIndex& index) : m_index(index) {
    std::vector<Index> unknownWrites;
    for (Index i = 0; i < index.effects().size(); ++i) {
        const Effect& effect = index.effects()[i];
        if (effect.kind == Effect::Kind::Declare || setsVariable(effect))
            m_histories[effect.object].changes.push_back(i);
        else if (mayChangeAnyVariable(index, effect))
            unknownWrites.push_back(i);
    }
    for (auto& [object, history] : m_histories) {
        const auto added = history.changes.insert(history.changes.end(), unknownWrites.begin(), unknownWrites.end());
        std::inplace_merge(history.changes.begin(), added, history.changes.end());
        history.changes.shrink_to_fit();
        addCheckpoints(object, history);
    }
}

bool PrivateMemory::setsVariable(const Effect& effect) const {
    return effect.kind == Effect::Kind::Assign ||
           (effect.kind == Effect::Kind::Write && effect.object > nullObject && !m_index.isRefused(effect) &&
            m_index.spaceOf(effect) == AddressSpace::Private);
}

Contents PrivateMemory::initialContents(std::uint32_t object) const {
    const InstrumentedKernel& kernel = m_index.kernel();
    return {std::min(typeAt(kernel, kernel.objects[object].type).bytes, mostVariableBytes),
            m_index.beginsLate() ? Contents::Mark::NotRecorded : Contents::Mark::NeverSet};
}

void PrivateMemory::apply(Contents& contents, Index position) const {
    const Effect& effect = m_index.effects()[position];
    if (!setsVariable(effect)) {
        contents.pointee.reset();
        std::ranges::fill(contents.marks, effect.kind == Effect::Kind::Declare ? Contents::Mark::NeverSet
                                                                               : Contents::Mark::NotRecorded);
        return;
    }
    const Extent extent = m_index.extentOf(effect);
    const Contents value = m_index.valueOf(effect);
    for (const ByteRange& range : extent.usedRanges())
        contents.store(range, value, extent.whole.offset);
    contents.pointee = value.pointee;
}

void PrivateMemory::addCheckpoints(std::uint32_t object, History& history) const {
    const auto setsPart = [&](Index position) {
        const Effect& effect = m_index.effects()[position];
        return effect.kind == Effect::Kind::Write ||
               (effect.kind == Effect::Kind::Assign && m_index.siteOf(effect).lanes > 1);
    };
    if (std::ranges::none_of(history.changes, setsPart))
        return;
    Contents contents = initialContents(object);
    // With this interval, the checkpoints take at most 16 bytes for each change.
    history.interval = std::max<std::size_t>(64, contents.bytes.size() / 8);
    const std::size_t lastCheckpoint = (history.changes.size() - 1) / history.interval * history.interval;
    history.checkpoints.push_back(contents);
    for (std::size_t i = 0; i < lastCheckpoint; ++i) {
        apply(contents, history.changes[i]);
        if ((i + 1) % history.interval == 0)
            history.checkpoints.push_back(contents);
    }
}

Contents PrivateMemory::contentsOf(std::uint32_t object, Index end) const {
    const auto found = m_histories.find(object);
    if (found == m_histories.end() || found->second.changes.front() >= end)
        return initialContents(object);
    const History& history = found->second;
    const auto count =
        static_cast<std::size_t>(std::ranges::lower_bound(history.changes, end) - history.changes.begin());
    std::size_t first = count - 1;
    Contents contents =
        history.checkpoints.empty() ? initialContents(object) : history.checkpoints[first / history.interval];
    if (!history.checkpoints.empty())
        first -= first % history.interval;
    for (std::size_t i = first; i < count; ++i)
        apply(contents, history.changes[i]);
    return contents;
}

Index PrivateMemory::lastChange(std::uint32_t object, Index end) const {
    const auto found = m_histories.find(object);
    return found == m_histories.end() ? noIndex : lastBefore(found->second.changes, end);
}

std::vector<ByteRange> PrivateMemory::rangesSetBy(Index step, std::uint32_t object) const {
    std::vector<ByteRange> ranges;
    for (Index i = m_index.firstEffect(step); i < m_index.endEffect(step); ++i) {
        const Effect& effect = m_index.effects()[i];
        if (effect.object == object && setsVariable(effect))
            std::ranges::copy(m_index.extentOf(effect).usedRanges(), std::back_inserter(ranges));
    }
    return ranges;
}

} // namespace clwb::replaying
