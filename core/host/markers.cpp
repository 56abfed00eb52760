#include "core/host/markers.h"

#include "core/base/hash.h"
#include "core/base/scalar_dispatch.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

namespace clwb {

void poison(const ArrayView& array) {
    withScalarType(array.type.scalar, [&]<class T>(T value) {
        const std::uint64_t bits = poisonBits(array.type.scalar);
        std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
        if (array.fieldStride > 0)
            return fillArray(array, [&](std::uint64_t, std::uint64_t count, std::byte* to) {
                std::fill_n(reinterpret_cast<T*>(to), count, value);
            });
        T* scalars = reinterpret_cast<T*>(array.data);
        forEachChunk(array.count * array.type.storedLanes(),
                     [&](std::uint64_t first, std::uint64_t count) { std::fill_n(scalars + first, count, value); }, {});
    });
}

bool keepPoisonUnexpected(const ArrayView& array, const ValueSource& expected, double abs) {
    const std::size_t size = sizeOf(array.type.scalar);
    std::atomic<bool> hasChanged = false;
    fillArray(array, [&](std::uint64_t first, std::uint64_t count, std::byte* to) {
        std::vector<std::byte> wanted(count * size), present(count * size);
        expected(first, count, wanted.data());
        array.gather(first, count, present.data());
        for (std::size_t at = 0; at < present.size(); at += size) {
            const ScalarKind kind = array.type.scalar;
            if (std::abs(loadScalar(kind, &present[at]).real() - loadScalar(kind, &wanted[at]).real()) > abs)
                continue;
            std::uint64_t bits = 0;
            std::memcpy(&bits, &present[at], size);
            bits = bits == poisonBits(array.type.scalar) ? ~bits : bits + 1;
            std::memcpy(&present[at], &bits, size);
            hasChanged = true;
        }
        std::ranges::copy(present, to);
    });
    return hasChanged;
}

void fillWith(const ArrayView& array, const Number& value) {
    withScalarType(array.type.scalar, [&]<class T>(T scalar) {
        storeScalar(array.type.scalar, value, reinterpret_cast<std::byte*>(&scalar));
        fillArray(array, [&](std::uint64_t, std::uint64_t count, std::byte* to) {
            std::fill_n(reinterpret_cast<T*>(to), count, scalar);
        });
    });
}

void fillGuard(const ArrayView& guard, std::string_view bufferName) {
    const std::uint64_t seed = hashText(bufferName);
    withScalarType(guard.type.scalar, [&]<class T>(T) {
        const std::uint64_t choices = sizeof(T) == 1 ? 100 : std::is_same_v<T, Half> ? 900 : 30000;
        for (std::uint64_t i = 0; i < guard.scalars(); ++i) {
            const auto value = static_cast<double>(20 + randomBits(seed, i) % choices);
            const double sign = std::is_unsigned_v<T> || i % 2 == 1 ? 1 : -1;
            const auto scalar = static_cast<T>(sign * (std::is_integral_v<T> ? value : value + 0.5));
            std::memcpy(guard.scalarAt(i), &scalar, sizeof scalar);
        }
    });
}

Changes findChanges(const ArrayView& before, const ArrayView& after) {
    Changes changes;
    if (std::memcmp(before.data, after.data, before.sizeBytes()) == 0)
        return changes;
    const std::size_t size = before.type.sizeBytes();
    for (std::uint64_t i = 0; i < before.count; ++i) {
        if (std::memcmp(before.data + i * size, after.data + i * size, size) == 0)
            continue;
        if (changes.elements++ == 0)
            changes.first = i;
        changes.last = i;
    }
    return changes;
}

} // namespace clwb
