#pragma once

#include "core/model/image.h"
#include "core/model/memory_flags.h"

#include <CL/cl.h>

#include <algorithm>

namespace clwb {

// OpenCL's constant for each value of an enum, in the order of the values.

constexpr std::array<cl_mem_flags, 4> constantsOf(KernelAccess) {
    return {0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
}
constexpr std::array<cl_mem_flags, 5> constantsOf(HostPointer) {
    return {0, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR,
            CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR};
}
constexpr std::array<cl_mem_flags, 4> constantsOf(HostAccess) {
    return {0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS};
}
constexpr std::array<cl_channel_order, 9> constantsOf(ChannelOrder) {
    return {CL_R, CL_A, CL_RG, CL_RA, CL_RGBA, CL_BGRA, CL_ARGB, CL_INTENSITY, CL_LUMINANCE};
}
constexpr std::array<cl_channel_type, 12> constantsOf(ChannelType) {
    return {CL_SNORM_INT8,   CL_SNORM_INT16,   CL_UNORM_INT8,     CL_UNORM_INT16,    CL_SIGNED_INT8, CL_SIGNED_INT16,
            CL_SIGNED_INT32, CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT,  CL_FLOAT};
}
constexpr std::array<cl_mem_object_type, 5> constantsOf(ImageKind) {
    return {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,
            CL_MEM_OBJECT_IMAGE3D};
}
constexpr std::array<cl_addressing_mode, 5> constantsOf(Addressing) {
    return {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
}
constexpr std::array<cl_filter_mode, 2> constantsOf(Filter) {
    return {CL_FILTER_NEAREST, CL_FILTER_LINEAR};
}

template <class Enum>
auto constantOf(Enum value) {
    return constantsOf(value)[static_cast<std::size_t>(value)];
}

/// Nothing if the enum has no value with this constant.
template <class Enum>
std::optional<Enum> withConstant(std::uint64_t constant) {
    constexpr auto constants = constantsOf(Enum{});
    const auto found = std::ranges::find(constants, constant);
    return found == constants.end() ? std::nullopt : std::optional(static_cast<Enum>(found - constants.begin()));
}

inline cl_mem_flags bitsOf(const MemoryFlags& flags) {
    return constantOf(flags.kernel) | constantOf(flags.pointer) | constantOf(flags.host);
}

/// Bits that are none of ours, or that are no legal choice from their group, are left out.
inline MemoryFlags flagsOfBits(cl_mem_flags bits) {
    const auto chosen = [bits]<class Group>(Group none) {
        cl_mem_flags ofGroup = 0;
        for (const cl_mem_flags constant : constantsOf(none))
            ofGroup |= constant;
        return withConstant<Group>(bits & ofGroup).value_or(none);
    };
    return {chosen(KernelAccess::Default), chosen(HostPointer::None), chosen(HostAccess::Default)};
}

} // namespace clwb
