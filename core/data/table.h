#pragma once

#include "core/base/element_type.h"

#include <functional>

namespace clwb {

// Tables of numbers, as spreadsheets and numpy.savetxt write them. Commas, semicolons, tabs, bars or spaces separate
// the cells. Titles and headings may stand above the numbers, and lines that start with "# " anywhere.

/// With neither a heading nor an index, every column is meant.
struct TableColumn {
    std::string heading;
    std::optional<std::uint64_t> index; ///< from 0
};

struct TableSize {
    std::uint64_t rows = 0;
    std::uint64_t columns = 0;
};

/// Hands each number to `take`, row by row. Throws std::runtime_error, whose text names the row and the column, for a
/// cell that is no number, could be two different numbers, or does not fit `kind`.
TableSize readTable(std::string_view file, const TableColumn& column, ScalarKind kind,
                    const std::function<void(const Number&)>& take);

/// The cells of the last row above the numbers, or none. Only the start of the file is read.
std::vector<std::string> tableHeadings(std::string_view file);

} // namespace clwb
