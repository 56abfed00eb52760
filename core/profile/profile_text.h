#pragma once

#include "core/profile/profile.h"

namespace clwb {

// A profile in words, the same in the window and in the terminal.

std::string meanText(double mean);     ///< "4", "4.5"
std::string percentText(double share); ///< "25%", "<1%"

/// "line 8", or "line 8 of util.h" for another file than the kernel's.
std::string placeText(const Profile& profile, const std::string& file, int line);

} // namespace clwb
