#include "core/instrument/interval.h"

#include <algorithm>
#include <cmath>

namespace clwb::instrumenting {
namespace {

Interval productOf(Interval a, Interval b) {
    const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
    const auto [low, high] =
        std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
    return {low, high};
}

Interval quotientOf(Interval a, Interval b) {
    if (b.low < 1)
        return {};
    return {a.low < 0 ? std::trunc(a.low / b.low) : std::trunc(a.low / b.high),
            a.high > 0 ? std::trunc(a.high / b.low) : std::trunc(a.high / b.high)};
}

Interval unlimitedResult(std::string_view operation, Interval a, Interval b) {
    const bool areNatural = a.low >= 0 && b.low >= 0;
    if (operation == "+")
        return {a.low + b.low, a.high + b.high};
    if (operation == "-")
        return {a.low - b.high, a.high - b.low};
    if (operation == "*")
        return productOf(a, b);
    if (operation == "/")
        return quotientOf(a, b);
    if (operation == "<<" && b.low >= 0)
        return productOf(a, {std::exp2(b.low), std::exp2(b.high)});
    if (operation == ">>" && areNatural)
        return quotientOf(a, {std::exp2(b.low), std::exp2(b.high)});
    if (operation == "%" && b.low >= 1)
        return {std::clamp(a.low, 1 - b.high, 0.0), std::clamp(a.high, 0.0, b.high - 1)};
    if (operation == "&" && (a.low >= 0 || b.low >= 0))
        return {0, areNatural ? std::min(a.high, b.high) : a.low >= 0 ? a.high : b.high};
    if ((operation == "|" || operation == "^") && areNatural)
        return {0, std::exp2(std::ceil(std::log2(std::max(a.high, b.high) + 1))) - 1};
    if (operation == "min")
        return {std::min(a.low, b.low), std::min(a.high, b.high)};
    if (operation == "max")
        return {std::max(a.low, b.low), std::max(a.high, b.high)};
    for (const std::string_view test : {"<", "<=", ">", ">=", "==", "!=", "&&", "||"})
        if (operation == test)
            return {0, 1};
    return {};
}

} // namespace

Interval hull(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval applyOperator(std::string_view operation, Interval a, Interval b) {
    constexpr double largestExact = 0x1p52;
    const Interval result = unlimitedResult(operation, a, b);
    // These tests also fail for a NaN, which two endless bounds can give.
    return {std::abs(result.low) < largestExact ? result.low : -Interval::endless,
            std::abs(result.high) < largestExact ? result.high : Interval::endless};
}

Interval narrowed(Interval a, std::string_view comparison, Interval b) {
    Interval result = a;
    if (comparison == "<" || comparison == "<=" || comparison == "==")
        result.high = std::min(a.high, comparison == "<" ? b.high - 1 : b.high);
    if (comparison == ">" || comparison == ">=" || comparison == "==")
        result.low = std::max(a.low, comparison == ">" ? b.low + 1 : b.low);
    if (comparison == "!=" && b.isOneValue())
        result = {a.low == b.low ? a.low + 1 : a.low, a.high == b.low ? a.high - 1 : a.high};
    return result.low <= result.high ? result : a;
}

} // namespace clwb::instrumenting
