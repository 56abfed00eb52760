#pragma once

#include "core/trace/recording.h"

namespace clwb {

// What the window and the command line both say about a recording.

/// One or more sentences on who last wrote `element`, which is named as the user would: "c[7]".
std::string lastWriteText(const std::string& element, const LastWrite& write);

/// Turns a step's label into "the launch of add (step 2 of the experiment)", which cannot be taken for one of a
/// work-item's steps.
std::string experimentStepText(const std::string& label);

/// One or more sentences on whether the recorded group wrote what the plain kernel writes. They name the local size if
/// the experiment gives none.
std::string comparisonText(const Recording& recording, bool lackedPlainRun = false);

/// A sentence on which of an item's steps are missing. Empty if there is none. `item` indexes Recording::items.
std::string extentText(const Recording& recording, std::size_t item);

/// "5", or "(5, 2)".
std::string itemText(const Triple& id, std::size_t dimensions);

/// Reads "5", "5,2" or "(5, 2, 1)". The parts that are left out are 0.
std::optional<Triple> parseItem(std::string_view text);

} // namespace clwb
