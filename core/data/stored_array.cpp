#include "core/data/stored_array.h"

#include "core/base/format.h"
#include "core/base/scalar_dispatch.h"
#include "core/base/wording.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace clwb {
namespace {

constexpr std::uint64_t scalarsConvertedAtOnce = 1 << 14;

/// Beyond this, a value of a float type may be another whole number rounded, as 2^24 + 1 becomes 2^24 in a float.
double largestExactWhole(ScalarKind kind) {
    return (kind == ScalarKind::Half ? 0x1p11 : kind == ScalarKind::Float ? 0x1p24 : 0x1p53) - 1;
}

/// The quick form of whyNotConvertible() and storeScalar(). False if the value does not fit.
template <class From, class To>
bool convertScalar(From from, To& to, double largestWhole) {
    if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
        to = static_cast<To>(from); // NOLINT(bugprone-signed-char-misuse): OpenCL's char is a number
        return Int128{to} == Int128{from};
    } else if constexpr (std::is_integral_v<To>) {
        const auto real = static_cast<double>(from);
        if (!(std::abs(real) <= largestWhole) || real != std::trunc(real))
            return false;
        return convertScalar(static_cast<std::int64_t>(real), to, largestWhole);
    } else {
        // A NaN loses its payload, which could otherwise become that of the poison.
        const auto real = static_cast<double>(from);
        to = static_cast<To>(std::isnan(real) ? std::numeric_limits<double>::quiet_NaN() : real);
        return !std::isfinite(real) || std::isfinite(static_cast<double>(to));
    }
}

/// Returns how many were converted before one did not fit.
std::uint64_t convertScalars(ScalarKind fromKind, const std::byte* from, std::uint64_t count, ScalarKind toKind,
                             std::byte* to) {
    const double largestWhole = largestExactWhole(fromKind);
    return withScalarType(fromKind, [&]<class From>(From source) {
        return withScalarType(toKind, [&]<class To>(To converted) {
            std::uint64_t k = 0;
            for (; k < count; ++k) {
                std::memcpy(&source, from + k * sizeof source, sizeof source);
                if (!convertScalar(source, converted, largestWhole))
                    break;
                std::memcpy(to + k * sizeof converted, &converted, sizeof converted);
            }
            return k;
        });
    });
}

void readConverted(const StoredArray& array, std::uint64_t first, std::uint64_t count, ScalarKind kind, std::byte* to) {
    std::vector<std::byte> stored(std::min(count, scalarsConvertedAtOnce) * sizeOf(array.kind));
    for (std::uint64_t done = 0; done < count; done += scalarsConvertedAtOnce) {
        const std::uint64_t some = std::min(count - done, scalarsConvertedAtOnce);
        array.read(first + done, some, stored.data());
        const std::uint64_t good = convertScalars(array.kind, stored.data(), some, kind, to + done * sizeOf(kind));
        if (good < some) {
            const Number value = loadScalar(array.kind, &stored[good * sizeOf(array.kind)]);
            throw std::runtime_error(formatted("at index {}, {}", grouped(first + done + good),
                                               whyNotConvertible(array.kind, value, kind).value_or("it is damaged")));
        }
    }
}

} // namespace

StoredArray StoredArray::packed(ScalarKind kind, std::string bytes) {
    const std::uint64_t scalars = bytes.size() / sizeOf(kind);
    return {SharedBytes::of(std::move(bytes)), kind, scalars};
}

void StoredArray::read(std::uint64_t first, std::uint64_t count, std::byte* to) const {
    const std::size_t size = sizeOf(kind);
    const std::uint64_t stride = strideBytes == 0 ? lanes * size : strideBytes;
    const bool isContiguous = stride == lanes * size && fortranShape.empty();
    for (std::uint64_t done = 0; done < count;) {
        const std::uint64_t lane = (first + done) % lanes,
                            some = isContiguous ? count : std::min(lanes - lane, count - done);
        std::uint64_t rest = (first + done) / lanes, group = fortranShape.empty() ? rest : 0;
        for (std::size_t axis = fortranShape.size(); axis-- > 0; rest /= fortranShape[axis])
            group = group * fortranShape[axis] + rest % fortranShape[axis];
        std::memcpy(to + done * size, bytes.view.data() + group * stride + lane * size, some * size);
        done += some;
    }
    for (std::uint64_t k = 0; isBigEndian && k < count; ++k)
        std::reverse(to + k * size, to + (k + 1) * size);
}

std::string StoredArray::all() const {
    std::string values(scalars * sizeOf(kind), '\0');
    read(0, scalars, reinterpret_cast<std::byte*>(values.data()));
    return values;
}

std::optional<std::string> whyNotConvertible(ScalarKind from, const Number& value, ScalarKind kind) {
    if (auto why = whyNotRepresentable(kind, value))
        return why;
    if (!isFloating(kind) && !value.isInteger() && std::abs(value.real()) > largestExactWhole(from))
        return formatted("{} is too large to be exact as a {}, so it may have been rounded: store it as an integer",
                         value.text(), nameOf(from));
    return std::nullopt;
}

ScalarReader readerOf(StoredArray array, ScalarKind kind) {
    if (array.kind == kind)
        return std::bind_front(&StoredArray::read, std::move(array));
    std::vector<std::byte> ignored(scalarsConvertedAtOnce * sizeOf(kind));
    for (std::uint64_t first = 0; first < array.scalars; first += scalarsConvertedAtOnce)
        readConverted(array, first, std::min(array.scalars - first, scalarsConvertedAtOnce), kind, ignored.data());
    return [array = std::move(array), kind](std::uint64_t first, std::uint64_t count, std::byte* to) {
        readConverted(array, first, count, kind, to);
    };
}

} // namespace clwb
