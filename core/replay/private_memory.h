#pragma once

#include "core/replay/item_index.h"

#include <map>

namespace clwb::replaying {

/// The contents of one work-item's private variables at any point of its recording.
class PrivateMemory {
public:
    /// The index must outlive it.
    explicit PrivateMemory(const ItemIndex& index);

    /// After all effects before `end`.
    Contents contentsOf(std::uint32_t object, Index end) const;
    /// The last effect before `end` that declared or set the object, or noIndex.
    Index lastChange(std::uint32_t object, Index end) const;
    /// The bytes of the object that a step set.
    std::vector<ByteRange> rangesSetBy(Index step, std::uint32_t object) const;

    /// Whether the effect gives a value to a private variable, or to a part of one.
    bool setsVariable(const Effect& effect) const;

private:
    struct History {
        std::vector<Index> changes;
        /// The contents before every `interval`-th change. A variable that is only ever set as a whole needs none.
        std::vector<Contents> checkpoints;
        std::size_t interval = 0;
    };

    Contents initialContents(std::uint32_t object) const;
    void apply(Contents& contents, Index effect) const;
    void addCheckpoints(std::uint32_t object, History& history) const;

    const ItemIndex& m_index;
    std::map<std::uint32_t, History> m_histories; ///< by object
};

} // namespace clwb::replaying
