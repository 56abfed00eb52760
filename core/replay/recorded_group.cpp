#include "core/replay/recorded_group.h"

#include "core/replay/wording.h"

namespace clwb::replaying {

RecordedGroup::RecordedGroup(InstrumentedKernel kernel, Recording recording)
    : m_kernel(std::move(kernel)), m_recording(std::move(recording)), m_items(m_recording.items.size()) {
    m_kernel.objects.resize(std::max<std::size_t>(m_kernel.objects.size(), nullObject + 1));
    m_recording.memories.resize(m_kernel.objects.size());
    for (std::uint64_t& size : m_recording.groupSize)
        size = std::max<std::uint64_t>(1, size);
}

Triple RecordedGroup::localIdAt(std::uint64_t localIndex) const {
    const Triple& size = m_recording.groupSize;
    return {localIndex % size[0], localIndex / size[0] % size[1], localIndex / size[0] / size[1]};
}

Triple RecordedGroup::globalIdAt(std::uint64_t localIndex) const {
    Triple id = localIdAt(localIndex);
    for (std::size_t d = 0; d < id.size(); ++d)
        id[d] += m_recording.groupStart[d];
    return id;
}

std::string RecordedGroup::itemName(std::size_t item) const {
    return "work-item " + itemText(globalIdAt(m_recording.items[item].localIndex), m_recording.launch.dimensions);
}

const ItemIndex& RecordedGroup::index(std::size_t item) const {
    std::optional<ItemIndex>& index = m_items[item].index;
    return index ? *index : index.emplace(m_kernel, m_recording, m_recording.items[item]);
}

const PrivateMemory& RecordedGroup::privateMemory(std::size_t item) const {
    std::optional<PrivateMemory>& memory = m_items[item].privateMemory;
    return memory ? *memory : memory.emplace(index(item));
}

const LoopIndex& RecordedGroup::loops(std::size_t item) const {
    std::optional<LoopIndex>& loops = m_items[item].loops;
    return loops ? *loops : loops.emplace(index(item));
}

const LocalMemory& RecordedGroup::localMemory(std::uint32_t object) const {
    if (const auto found = m_localMemories.find(object); found != m_localMemories.end())
        return found->second;
    std::vector<const ItemIndex*> items;
    for (std::size_t item = 0; item < itemCount(); ++item)
        items.push_back(&index(item));
    return m_localMemories.try_emplace(object, m_recording, std::move(items), object).first->second;
}

} // namespace clwb::replaying
