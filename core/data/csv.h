#pragma once

#include <string>
#include <vector>

namespace clwb {

/// One line of CSV. A cell that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csvLine(const std::vector<std::string>& cells);

} // namespace clwb
