#pragma once

#include "core/replay/item_index.h"

namespace clwb::replaying {

/// One pass of a loop. Its steps include those of the loops and the calls within it.
struct LoopPass {
    Index loop = 0;
    Index number = 0; ///< from 0
    Index firstStep = 0;
    Index lastStep = 0;
    Index increment = noIndex; ///< the step of a for loop's increment
    Index outer = noIndex;     ///< the pass around it, in its own function or in a caller
    Index previous = noIndex;  ///< of the same run of the loop
    Index next = noIndex;
};

/// Which passes of which loops one work-item's steps lie in, and where each site occurs.
struct LoopIndex {
    explicit LoopIndex(const ItemIndex& index);

    std::vector<LoopPass> passes;
    std::vector<Index> passOfStep; ///< the innermost, or noIndex
    /// For each site: its steps, or its effects if it is an access to memory that is not private.
    std::vector<std::vector<Index>> occurrences;
};

} // namespace clwb::replaying
