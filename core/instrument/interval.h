#pragma once

#include <limits>
#include <string_view>

namespace clwb::instrumenting {

/// The values that an integer may have. Overflow is not modelled.
struct Interval {
    static constexpr double endless = std::numeric_limits<double>::infinity();

    double low = -endless;
    double high = endless;

    static Interval of(double value) { return {value, value}; }
    bool isBounded() const { return low > -endless && high < endless; }
    bool isOneValue() const { return low == high; }
};

/// The least interval that holds both.
Interval hull(Interval a, Interval b);
/// The result of one of C's binary operators, or of "min" or "max".
Interval applyOperator(std::string_view operation, Interval a, Interval b);
/// The part of `a` for which `a COMPARISON b` can hold. If it never holds, all of `a`.
Interval narrowed(Interval a, std::string_view comparison, Interval b);

} // namespace clwb::instrumenting
