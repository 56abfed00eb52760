#include "ui/plots/picture_colors.h"

#include "ui/style/theme.h"

#include <algorithm>
#include <cmath>

namespace clwb::ui {
namespace {

QRgb blend(const QColor& from, const QColor& to, double share) {
    const auto level = [share](int a, int b) { return static_cast<int>(std::lround(std::lerp(a, b, share))); };
    return qRgb(level(from.red(), to.red()), level(from.green(), to.green()), level(from.blue(), to.blue()));
}

/// The scale runs from dark blue through green to yellow. It grows lighter all the way, and avoids the colours that
/// mark mismatches and NaNs.
QRgb heatColor(double share) {
    constexpr std::array<QRgb, 4> stops{0x121446, 0x246496, 0x32b47d, 0xfaeb46};
    const double along = share * 2.999;
    const auto stop = static_cast<std::size_t>(along);
    return blend(stops[stop], stops[stop + 1], along - std::floor(along));
}

} // namespace

ColorScale ColorScale::of(const Result& result, const OverviewRequest& request, double low, double high) {
    if (request.series == Series::Difference) {
        const double most = std::max(std::abs(low), std::abs(high));
        return {Kind::Difference, -most, most};
    }
    const ScalarKind scalar = result.type.scalar;
    const bool isColor = request.lanes >= 3 && !request.onlyLane;
    if (!isColor && result.channels.empty() && scalar != ScalarKind::UChar)
        return {Kind::Heat, low, high};
    ColorScale scale{isColor ? Kind::Color : Kind::Grey, std::min(0.0, low),
                     std::max(scalar == ScalarKind::UChar ? 255.0 : 1.0, high)};
    for (std::size_t i = 0; i < scale.colorLanes.size() && isColor && !result.channels.empty(); ++i)
        scale.colorLanes[i] = result.channels.find("rgb"[i]);
    return scale;
}

QRgb ColorScale::colorAt(double share) const {
    share = std::clamp(share, 0.0, 1.0);
    if (kind == Kind::Difference)
        return blend(tint(colors().muted, 0.12), share < 0.5 ? QColor(0x1f6fe5) : QColor(0xe5281f),
                     std::abs(2 * share - 1));
    return kind == Kind::Heat ? heatColor(share) : blend(Qt::black, Qt::white, share);
}

QImage ColorScale::imageOf(const OverviewRequest& request, const Overview& overview) const {
    constexpr int levels = 255; // the middle one is a difference of zero
    std::array<QRgb, levels> table{};
    for (std::size_t level = 0; level < table.size(); ++level)
        table[level] = colorAt(static_cast<double>(level) / (levels - 1));
    const auto shareOf = [this](double value) {
        const double share = (value / 2 - low / 2) / (high / 2 - low / 2);
        return high > low && !std::isnan(share) ? std::clamp(share, 0.0, 1.0) : kind == Kind::Difference ? 0.5 : 0;
    };
    const auto colorOf = [&](const OverviewCell& cell) {
        const auto channel = [&](std::size_t i) { return static_cast<int>(255 * shareOf(cell.color[colorLanes[i]])); };
        if (cell.hasNonFinite || (cell.hasMismatch && marksMismatches))
            return cell.hasNonFinite ? nonFiniteColor : mismatchColor;
        if (kind == Kind::Color)
            return qRgb(channel(0), channel(1), channel(2));
        const double extreme = std::abs(cell.low) > std::abs(cell.high) ? cell.low : cell.high;
        double share = shareOf(kind == Kind::Grey && request.lanes == 1 ? cell.color[0] : extreme);
        if (kind == Kind::Difference && cell.hasMismatch) // it must be seen, however small it is beside the largest
            share = extreme < 0 ? std::min(share, 0.3) : std::max(share, 0.7);
        return table[static_cast<std::size_t>(std::lround(share * (levels - 1)))];
    };
    QImage image(static_cast<int>(request.cellsAcross), static_cast<int>(request.cellsDown), QImage::Format_RGB32);
    std::ranges::transform(overview.cells, reinterpret_cast<QRgb*>(image.bits()), colorOf);
    return image;
}

} // namespace clwb::ui
