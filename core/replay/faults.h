#pragma once

#include "core/replay/item_index.h"

namespace clwb::replaying {

/// The first finding of one class that a work-item had.
struct Fault {
    Index step = 0;
    const Site* site = nullptr;
    std::string text; ///< a sentence or two
};

/// Those that lie in the recorded steps.
std::vector<Fault> faultsOf(const ItemIndex& index);

} // namespace clwb::replaying
