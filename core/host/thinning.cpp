#include "core/host/thinning.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace clwb {
namespace {

constexpr double infinity = INFINITY;

/// The series that was asked for. Values that agree differ by 0, though they be NaN.
std::vector<double>& seriesOf(Comparison::Stretch& stretch, Series series) {
    if (series == Series::Device || stretch.want.empty())
        return stretch.got;
    for (std::size_t k = 0; series == Series::Difference && k < stretch.got.size(); ++k) {
        const double difference = stretch.got[k] - stretch.want[k];
        stretch.want[k] = std::isfinite(difference) || stretch.wrong[k] ? difference : 0;
    }
    return stretch.want;
}

void merge(OverviewCell& cell, const OverviewCell& part) {
    const auto rank = [](const OverviewCell& c) {
        return std::tuple(!c.hasMismatch, !c.hasMismatch && !c.hasNonFinite, c.pick);
    };
    if (rank(part) < rank(cell))
        cell.pick = part.pick;
    cell.low = std::min(cell.low, part.low);
    cell.high = std::max(cell.high, part.high);
    cell.hasMismatch = cell.hasMismatch || part.hasMismatch;
    cell.hasNonFinite = cell.hasNonFinite || part.hasNonFinite;
}

/// The scalars that a request takes: every `step`-th, from `lane` on.
struct Stride {
    Stride(const Comparison& comparison, const OverviewRequest& request)
        : step(request.onlyLane ? comparison.values().type.lanes : 1), lane(request.onlyLane.value_or(0) % step) {}

    /// How far the first that is taken lies behind this scalar.
    std::uint64_t offsetAt(std::uint64_t scalar) const { return (lane + step - scalar % step) % step; }

    std::uint64_t step, lane;
};

OverviewCell cellOf(const double* values, const std::uint8_t* wrong, std::uint64_t count, std::uint64_t first,
                    Stride stride) {
    OverviewCell cell{.low = infinity, .high = -infinity, .pick = first + stride.offsetAt(first)};
    for (std::uint64_t k = stride.offsetAt(first); k < count; k += stride.step) {
        const bool isFinite = std::isfinite(values[k]);
        if (isFinite) {
            cell.low = std::min(cell.low, values[k]);
            cell.high = std::max(cell.high, values[k]);
        }
        if (!cell.hasMismatch && (wrong[k] || (!isFinite && !cell.hasNonFinite)))
            cell.pick = first + k;
        cell.hasMismatch = cell.hasMismatch || wrong[k];
        cell.hasNonFinite = cell.hasNonFinite || !isFinite;
    }
    return cell;
}

Overview thinned(const Comparison& comparison, const OverviewRequest& r) {
    Overview overview{
        std::vector(r.cellsAcross * r.cellsDown, OverviewCell{.low = infinity, .high = -infinity, .pick = UINT64_MAX}),
        infinity, -infinity};
    const std::uint64_t rowScalars = r.columns * r.lanes;
    const Stride stride(comparison, r);
    // Cell c covers the items from ceil(c * items / cells) on.
    const auto startOf = [](std::uint64_t cell, std::uint64_t items, std::uint64_t cells) {
        return (cell * items + cells - 1) / cells;
    };
    std::mutex mutex;
    forEachChunk(r.rows * rowScalars,
                 [&](std::uint64_t from, std::uint64_t count) {
                     for (const std::uint64_t end = from + count; from < end;) {
                         const std::uint64_t row = from / rowScalars, along = from % rowScalars,
                                             length = std::min(end - from, rowScalars - along);
                         const std::uint64_t first = ((r.y + row) * r.width + r.x) * r.lanes + along,
                                             down = row * r.cellsDown / r.rows;
                         Comparison::Stretch stretch = comparison.read(first, length);
                         const std::vector<double>& values = seriesOf(stretch, r.series);
                         for (std::uint64_t k = 0; k < length;) {
                             const std::uint64_t across = (along + k) / r.lanes * r.cellsAcross / r.columns;
                             const std::uint64_t next =
                                 std::min(length, startOf(across + 1, r.columns, r.cellsAcross) * r.lanes - along);
                             const OverviewCell part =
                                 cellOf(&values[k], &stretch.wrong[k], next - k, first + k, stride);
                             const std::scoped_lock lock(mutex);
                             OverviewCell& cell = overview.cells[down * r.cellsAcross + across];
                             merge(cell, part);
                             const std::uint64_t lane = along + k - startOf(across, r.columns, r.cellsAcross) * r.lanes;
                             for (std::uint64_t i = 0;
                                  row == startOf(down, r.rows, r.cellsDown) &&
                                  lane + i < std::min<std::uint64_t>(cell.color.size(), r.lanes) && k + i < next;
                                  ++i)
                                 cell.color[lane + i] = static_cast<float>(values[k + i]);
                             k = next;
                         }
                         from += length;
                     }
                 },
                 {});
    for (const OverviewCell& cell : overview.cells) {
        overview.low = std::min(overview.low, cell.low);
        overview.high = std::max(overview.high, cell.high);
    }
    if (overview.low > overview.high)
        overview.low = overview.high = 0;
    return overview;
}

Overview histogram(const Comparison& comparison, const OverviewRequest& request) {
    const std::uint64_t scalars = request.columns;
    Overview overview = thinned(comparison, {.series = request.series,
                                             .width = comparison.values().scalars(),
                                             .x = request.x,
                                             .columns = scalars,
                                             .onlyLane = request.onlyLane});
    const Stride stride(comparison, request);
    overview.cells.clear();
    std::uint64_t bins = request.bins;
    if (!isFloating(comparison.values().type.scalar)) { // so that every bin spans as many integers
        const double each = std::ceil((overview.high - overview.low + 1) / static_cast<double>(bins));
        bins = static_cast<std::uint64_t>(std::ceil((overview.high - overview.low + 1) / each));
        overview.low -= 0.5;
        overview.high = overview.low + each * static_cast<double>(bins);
    }
    overview.counts.resize(overview.high > overview.low ? std::max<std::uint64_t>(bins, 1) : 1);
    const double half = overview.high / 2 - overview.low / 2, last = static_cast<double>(overview.counts.size() - 1);
    const auto binOf = [&](double value) {
        return half > 0 ? static_cast<std::size_t>(std::min(last, (value / 2 - overview.low / 2) / half * (last + 1)))
                        : 0;
    };
    std::mutex mutex;
    forEachChunk(scalars,
                 [&](std::uint64_t offset, std::uint64_t count) {
                     const std::uint64_t first = request.x + offset;
                     Comparison::Stretch stretch = comparison.read(first, count);
                     std::vector<std::uint64_t> counts(overview.counts.size() + 1);
                     const std::vector<double>& values = seriesOf(stretch, request.series);
                     for (std::uint64_t k = stride.offsetAt(first); k < count; k += stride.step)
                         ++counts[std::isfinite(values[k]) ? binOf(values[k]) : counts.size() - 1];
                     const std::scoped_lock lock(mutex);
                     overview.nonFinite += counts.back();
                     std::ranges::transform(overview.counts, counts, overview.counts.begin(), std::plus());
                 },
                 {});
    return overview;
}

} // namespace

Overview overviewOf(const Comparison& comparison, const OverviewRequest& request) {
    constexpr std::uint64_t mostAcross = 8192;
    const DivisionTrap trap;
    OverviewRequest r = request;
    if (r.bins > 0) {
        const std::uint64_t scalars = comparison.values().scalars();
        r.columns = r.columns == 0 ? scalars : r.columns;
        const bool isInside = r.x < scalars && r.columns <= scalars - r.x;
        return isInside && r.bins <= mostAcross ? histogram(comparison, r) : Overview{};
    }
    const bool fits = r.lanes > 0 && r.width > 0 && r.columns > 0 && r.rows > 0 && r.x + r.columns <= r.width &&
                      (r.y + r.rows) * r.width * r.lanes <= comparison.values().scalars();
    if (!fits || r.cellsAcross < 1 || r.cellsAcross > std::min(mostAcross, r.columns) || r.cellsDown < 1 ||
        r.cellsDown > std::min(mostAcross, r.rows))
        return {};
    return thinned(comparison, r);
}

} // namespace clwb
