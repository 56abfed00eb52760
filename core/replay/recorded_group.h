#pragma once

#include "core/replay/local_memory.h"
#include "core/replay/loop_index.h"
#include "core/replay/private_memory.h"

namespace clwb::replaying {

/// A recording with its kernel. It builds each of their indices when that is first asked for, and keeps it.
class RecordedGroup {
public:
    RecordedGroup(InstrumentedKernel kernel, Recording recording);
    RecordedGroup(const RecordedGroup&) = delete;

    const InstrumentedKernel& kernel() const { return m_kernel; }
    const Recording& recording() const { return m_recording; }

    std::size_t itemCount() const { return m_items.size(); }
    bool has(Moment moment) const { return moment.item < itemCount() && moment.step < index(moment.item).stepCount(); }
    /// Of the item with this linear local id.
    Triple globalIdAt(std::uint64_t localIndex) const;
    Triple localIdAt(std::uint64_t localIndex) const;
    /// "work-item (5, 2)"
    std::string itemName(std::size_t item) const;

    const ItemIndex& index(std::size_t item) const;
    const PrivateMemory& privateMemory(std::size_t item) const;
    const LoopIndex& loops(std::size_t item) const;
    /// The recording must have an item.
    const LocalMemory& localMemory(std::uint32_t object) const;

private:
    struct Indices {
        std::optional<ItemIndex> index;
        std::optional<PrivateMemory> privateMemory;
        std::optional<LoopIndex> loops;
    };

    InstrumentedKernel m_kernel;
    Recording m_recording;
    mutable std::vector<Indices> m_items;
    mutable std::map<std::uint32_t, LocalMemory> m_localMemories;
};

/// The step of a moment that exists.
inline Index stepIndexOf(Moment moment) {
    return static_cast<Index>(moment.step);
}

inline SourceLine lineOf(const Site& site) {
    return {site.file, site.line};
}

inline bool isOnLine(const Site& site, const SourceLine& place) {
    return site.line == place.line && site.file == place.file;
}

} // namespace clwb::replaying
