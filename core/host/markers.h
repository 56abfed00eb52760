#pragma once

#include "core/host/value_source.h"
#include "core/plan/poison.h"

namespace clwb {

// Values that show what a kernel did not write, and what it should not have.

/// Fills the array with poisonBits().
void poison(const ArrayView& array);

/// Changes a short poison wherever it is within `abs` of the expected value, first to its inverse, so that a kernel
/// which writes nothing cannot pass. True if it changed any, which another expectation of the same array may then
/// equal.
bool keepPoisonUnexpected(const ArrayView& array, const ValueSource& expected, double abs);

/// Sets every scalar to one value.
void fillWith(const ArrayView& array, const Number& value);

/// Modest finite values that differ from buffer to buffer: `c[i] = a[i]` would copy a shared pattern, and `+= 1` would
/// leave a NaN or a huge float as it is. Signs alternate, since abs() or a clamp would keep one sign as it is.
void fillGuard(const ArrayView& guard, std::string_view bufferName);

struct Changes {
    std::uint64_t elements = 0;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
};

/// The elements whose bits differ.
Changes findChanges(const ArrayView& before, const ArrayView& after);

} // namespace clwb
