#include "core/host/nudging.h"

#include "core/base/hash.h"
#include "core/base/scalar_dispatch.h"
#include "core/host/value_source.h"
#include "core/plan/rounding.h"

#include <cmath>

namespace clwb {
namespace {

bool isExactCode(double value) {
    return std::abs(value) <= rounding::largestExactCode && value == std::trunc(value);
}

} // namespace

void nudge(const ArrayView& floats, std::uint64_t seed, double step) {
    withScalarType(floats.type.scalar, [&]<class T>(T) {
        if constexpr (!std::is_integral_v<T>) {
            fillArray(floats, [&](std::uint64_t first, std::uint64_t count, std::byte* to) {
                std::vector<T> values(count);
                floats.gather(first, count, reinterpret_cast<std::byte*>(values.data()));
                for (std::uint64_t k = 0; k < count; ++k) {
                    const double factor = (randomBits(seed, first + k) & 1) != 0 ? 1 + step : 1 - step;
                    const auto nudged = T(static_cast<double>(values[k]) * factor);
                    const bool stays =
                        isExactCode(static_cast<double>(values[k])) || !std::isfinite(static_cast<double>(nudged));
                    reinterpret_cast<T*>(to)[k] = stays ? values[k] : nudged;
                }
            });
        }
    });
}

} // namespace clwb
