#pragma once

#include <string>
#include <vector>

namespace clwb {

/// Rows of text, the first of which names the columns.
using Table = std::vector<std::vector<std::string>>;

} // namespace clwb
