#pragma once

#include "core/base/element_type.h"

#include <CL/cl_half.h>

#include <type_traits>

namespace clwb {

/// OpenCL's half, as the host stores it.
struct Half {
    Half() = default;
    explicit Half(double value) : bits(cl_half_from_double(value, CL_HALF_RTE)) {}
    explicit operator double() const { return cl_half_to_float(bits); }

    cl_half bits;
};

/// Calls `function` with a value of the C++ type that stores `kind`.
template <class Function>
auto withScalarType(ScalarKind kind, Function&& function) {
    switch (kind) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the branches differ in type
    case ScalarKind::Char:
        return function(std::int8_t{});
    case ScalarKind::UChar:
        return function(std::uint8_t{});
    case ScalarKind::Short:
        return function(std::int16_t{});
    case ScalarKind::UShort:
        return function(std::uint16_t{});
    case ScalarKind::Int:
        return function(std::int32_t{});
    case ScalarKind::UInt:
        return function(std::uint32_t{});
    case ScalarKind::Long:
        return function(std::int64_t{});
    case ScalarKind::ULong:
        return function(std::uint64_t{});
    case ScalarKind::Half:
        return function(Half{});
    case ScalarKind::Float:
        return function(float{});
    case ScalarKind::Double:
        break;
    }
    return function(double{});
}

} // namespace clwb
