#pragma once

#include "core/base/enum_names.h"
#include "core/base/json.h"

#include <cstdint>
#include <optional>

namespace clwb {

enum class Series { Device, Host, Difference };
constexpr auto namesOf(Series) {
    return std::array{"device", "host", "difference"};
}

/// A thinned view of a rectangle of a result, whose scalars are taken as rows of `width` items of `lanes` scalars each.
/// A line plot is one row. With `bins`, it asks for a histogram of `columns` scalars from `x` on instead, or with no
/// `columns` of all.
struct OverviewRequest {
    std::size_t result = 0;
    Series series = Series::Device;
    std::uint64_t width = 0;
    std::uint64_t lanes = 1;
    std::uint64_t x = 0, y = 0, columns = 0, rows = 1;
    std::uint64_t cellsAcross = 1, cellsDown = 1;
    std::uint64_t bins = 0;
    std::optional<std::uint64_t> onlyLane; ///< of a vector type; the other lanes' scalars are passed over
};

/// Some neighbouring items. Thinning keeps their extremes, and any NaN or mismatch among them.
struct OverviewCell {
    double low = 0, high = 0;     ///< of the finite values; low is above high if there is none
    std::array<float, 4> color{}; ///< the first item's first four lanes
    bool hasNonFinite = false;
    bool hasMismatch = false;
    std::uint64_t pick = 0; ///< the scalar to go to: a mismatch, else one that is not finite, else the first
};

struct Overview {
    std::vector<OverviewCell> cells; ///< row by row
    double low = 0, high = 0;
    std::vector<std::uint64_t> counts; ///< a histogram's, in equal bins from `low` to `high`
    std::uint64_t nonFinite = 0;
};

Json toJson(const Overview& overview);
/// Throws a std::exception for other JSON.
void fromJson(const Json& json, Overview& overview);

} // namespace clwb
