#pragma once

#include "core/report/overview.h"
#include "core/report/report.h"

#include <QImage>

namespace clwb::ui {

/// How the values of one pane of a picture become colours.
struct ColorScale {
    enum class Kind {
        Color,     ///< three lanes are red, green and blue
        Grey,      ///< for one channel of a picture
        Heat,      ///< for other numbers
        Difference ///< blue below zero, and red above it
    };

    static constexpr QRgb mismatchColor = 0xffff2030;
    static constexpr QRgb nonFiniteColor = 0xffff00ff;

    /// The scale that suits the values from `low` to `high`. A picture's range holds its type's usual one.
    static ColorScale of(const Result& result, const OverviewRequest& request, double low, double high);

    Kind kind = Kind::Heat;
    double low = 0;
    double high = 0;
    std::array<std::size_t, 3> colorLanes{0, 1, 2};
    bool marksMismatches = false;

    /// For a share of the range, from 0 to 1.
    QRgb colorAt(double share) const;
    QImage imageOf(const OverviewRequest& request, const Overview& overview) const;
};

} // namespace clwb::ui
