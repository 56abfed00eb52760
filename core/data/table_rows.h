#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clwb {

struct TableRow {
    std::uint64_t number = 0;       ///< from 1, as a spreadsheet counts
    std::vector<std::string> cells; ///< without their quotes and the spaces around them
};

/// Visits each row that has a cell with text, or is just "". If the delimiter is a space, any run of spaces is one
/// delimiter. Throws std::runtime_error if a quote is never closed, and whatever `visit` throws.
void forEachRow(std::string_view text, char delimiter, const std::function<void(const TableRow&)>& visit);

} // namespace clwb
