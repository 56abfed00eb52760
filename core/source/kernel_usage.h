#pragma once

#include "core/base/named.h"
#include "core/report/report.h"

#include <array>
#include <functional>
#include <map>
#include <set>

namespace clwb {

/// The sizes and integer arguments of a launch that is only thought through, and never run.
struct TrialLaunch {
    std::array<std::uint64_t, 3> global{1, 1, 1};
    std::array<std::uint64_t, 3> local{1, 1, 1};
    std::map<std::string, std::uint64_t> integers; ///< by the parameter's name
};

/// What a kernel may do with the memory of one parameter.
struct MemoryReach {
    bool isRead = false;
    bool isWritten = false;
    bool isChangedAtomically = false;
    /// How far from the memory's start it may go. Nothing if that is unknown, as when an index is read from memory.
    std::optional<std::uint64_t> bytes = 0;
};

struct LaunchReach {
    std::map<std::string, MemoryReach> parameters; ///< every pointer and image
    std::size_t localOverruns = 0; ///< accesses that leave a local array, if no loop's counter is in their index
    std::size_t loopDepth = 0;
    bool hasUnknownIndex = false;
};

/// What is known of how to launch a kernel.
struct KernelUsage {
    std::size_t dimensions = 1;
    bool usesGroups = false;     ///< local ids, local memory or barriers
    std::set<std::string> words; ///< every name in the kernel and in the functions that it calls
    /// The largest whole-number macro that the kernel multiplies by, such as a fixed row length, and the largest
    /// product of two such macros.
    std::uint64_t fixedSide = 1, fixedPlane = 1;

    // The rest is empty unless Clang has read the kernel.

    std::function<LaunchReach(const TrialLaunch&)> reachOf;
    Named<std::string> defaults; ///< the macros that the source defines unless the host has
    /// The macros in the sizes of local arrays and in reqd_work_group_size.
    std::set<std::string> groupMacros;
};

/// What the text alone suggests.
KernelUsage usageOf(const KernelSignature& kernel, std::string_view source);

} // namespace clwb
