#pragma once

#include <string>
#include <string_view>

namespace clwb {

/// The hunks of a unified diff, without file names. Empty if the texts have the same lines. Where long texts differ all
/// over, it is a sentence that says so.
std::string unifiedHunks(std::string_view before, std::string_view after);

} // namespace clwb
