#pragma once

#include "core/base/number.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace clwb {

struct PageRow {
    Number got;
    std::optional<Number> want; ///< nothing where the value was not compared
    bool mismatch = false;
    bool unwritten = false;
    std::optional<Number> before;              ///< the previous run's value, if it was another
    std::vector<std::optional<Number>> inputs; ///< one for each of Result::inputs; nothing past that buffer's end
};

/// A window onto a result's values, which stay in the runner.
struct Page {
    std::uint64_t first = 0;
    std::vector<PageRow> rows;
};

} // namespace clwb
