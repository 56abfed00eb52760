#pragma once

#include "core/report/report.h"

#include <set>

namespace clwb {

/// What a kernel's text suggests about how to launch it.
struct KernelUsage {
    std::size_t dimensions = 1;
    bool usesGroups = false; ///< local ids, local memory or barriers
    /// Each work-item touches only its own element of each buffer, so buffers need be no longer than the launch.
    bool isElementwise = false;
    std::set<std::string> outputs; ///< if the kernel is elementwise, the buffers that it only assigns to
    std::set<std::string> words;   ///< every name in the kernel and in the functions that it calls
    /// The largest whole-number macro that the kernel multiplies by, such as a fixed row length, and the largest
    /// product of two such macros.
    std::uint64_t fixedSide = 1, fixedPlane = 1;
};

KernelUsage usageOf(const KernelSignature& kernel, std::string_view source);

} // namespace clwb
