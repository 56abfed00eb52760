#pragma once

#include "app/layer/kernels.h"

namespace clwb::capturing {

/// Where the contents of a MemoryNote are read from.
struct MemorySource {
    cl_mem handle = nullptr;
    std::size_t firstByte = 0;
};

struct LaunchDescription {
    LaunchNote note;
    std::vector<MemorySource> sources; ///< one for each of the note's memories
};

/// The kernel's arguments as they are now, and the memory behind them.
LaunchDescription describeLaunch(KnownKernel& kernel);

} // namespace clwb::capturing
