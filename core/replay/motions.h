#pragma once

#include "core/replay/recorded_group.h"

namespace clwb::replaying {

// Going from one moment to another. Every moment must exist. See Replay for what each function finds.

std::optional<Index> movedStep(const ItemIndex& index, Index from, Replay::Motion motion, bool forward);

std::optional<Index> resumingStep(const ItemIndex& index, Index step);

std::optional<Index> findingStep(const ItemIndex& index, const SourceLine& place);

/// A point of the program that work-items can share: a site, within the same calls and the same passes of all loops.
struct ProgramPoint {
    ProgramPoint(const ItemIndex& index, Index step);

    /// The other item's step at this point, if it has one.
    std::optional<Index> stepIn(const ItemIndex& other) const;

    std::uint64_t key = 0;
    Index repeats = 0; ///< how often the item was there before, in a loop made with goto
};

/// The step of `other` at the same point, or else its last one at a point that `index` had passed.
Index matchingStep(const ItemIndex& index, Index step, const ItemIndex& other);

} // namespace clwb::replaying
