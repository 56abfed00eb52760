#pragma once

#include "core/report/report.h"

// A result's scalars are counted flat. These give each the name that a user knows it by.

namespace clwb {

/// How a result's elements are nested, from the outside in. Each level has at least 1.
struct Nesting {
    explicit Nesting(const Result& result);

    std::uint64_t snapshots = 1;
    std::uint64_t slices = 1;
    std::uint64_t rows = 1;
    std::uint64_t columns = 1;
    bool hasShape = false; ///< false if each snapshot is one flat row

    std::uint64_t elementsInSlice() const { return rows * columns; }
    std::uint64_t elementsInSnapshot() const { return slices * rows * columns; }
};

/// ".g" of an image, ".y" of a short vector and ".s9" of a long one. Empty for a scalar type.
std::string laneName(const Result& result, unsigned lane);

/// "c[7]", "C[3, 4]", "picture(36, 0)", "p[7].x" or "u[2, 5] in snapshot 3".
std::string elementName(const Result& result, std::uint64_t element);

/// As elementName(), with the lane: "picture(36, 0).g".
std::string valueName(const Result& result, std::uint64_t scalar);

/// Likewise, for the report's result of this name. If there is none, the index is flat.
std::string valueName(const Report& report, const std::string& result, std::uint64_t scalar);

/// For a table of one result: a plain index stands alone, and an image's name is left out.
std::string shortValueName(const Result& result, std::uint64_t scalar);

/// Reads what the functions above write, in which the name and the brackets may be left out. A single index with
/// nothing after it counts scalars. Nothing if the text names no scalar of this result.
std::optional<std::uint64_t> scalarNamed(const Result& result, std::string_view text);

} // namespace clwb
