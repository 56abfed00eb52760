#pragma once

#include "core/replay/item_index.h"
#include "core/replay/replay.h"

#include <compare>

namespace clwb::replaying {

/// The contents of one object in local memory, as a work-item may rely on them at any point of the recording. A phase
/// is the time between two barriers, and is numbered by the barriers before it.
class LocalMemory {
public:
    struct View {
        Contents contents;
        std::int64_t unitBytes = 1;
        std::vector<std::optional<Moment>> writers; ///< for each unit
    };

    /// `items` are all of the recording's, and must outlive it.
    LocalMemory(const Recording& recording, std::vector<const ItemIndex*> items, std::uint32_t object);

    /// As the last barrier left it, with the item's own writes since. The moment must exist.
    View viewAt(Moment moment) const;

private:
    /// An access to one unit, which is the largest size of which all accesses are multiples.
    struct Touch {
        std::uint32_t unit = 0;
        std::uint32_t phase = 0;
        Index item = 0;
        Index effect = 0;

        auto operator<=>(const Touch&) const = default;
    };
    /// An async copy, or a write through a pointer whose object is not known.
    struct WideWrite {
        Touch touch;
        ByteRange range;
    };
    using Touches = std::span<const Touch>;

    void addAccess(Index item, Index effect, std::uint32_t phase);
    void findIncompletePhases(const Recording& recording);
    std::optional<std::uint32_t> lastIncompletePhaseBefore(std::uint32_t phase) const;
    void fillUnit(View& view, const Touch& now) const;
    const Touch* lastWideWrite(const Touch& now) const;
    bool writersAgree(Touches writes) const;
    const Touch* tellingRead(const Touch& now, const Touch& after) const;
    Contents unitValueOf(const Touch& touch) const;
    ByteRange rangeOf(std::uint32_t unit) const { return {unit * m_unitBytes, m_unitBytes}; }

    std::vector<const ItemIndex*> m_items;
    std::uint32_t m_object = 0;
    std::int64_t m_sizeBytes = 0;
    std::int64_t m_unitBytes = 1;
    std::vector<Touch> m_writes;         ///< sorted
    std::vector<Touch> m_reads;          ///< sorted
    std::vector<WideWrite> m_wideWrites; ///< by phase
    /// Every item's accesses are recorded for the phases from the first of these up to, but not including, the second.
    std::uint64_t m_firstCompletePhase = 0;
    std::uint64_t m_endCompletePhase = UINT64_MAX;
};

} // namespace clwb::replaying
