#pragma once

#include "app/cli/shared_options.h"
#include "core/studies/memory_study.h"

namespace clwb::cli {

struct MemoryOptions {
    CommonOptions common;
    DeviceOptions device;
    bool csv = false;
    std::uint64_t largestBytes = usualLargestBytes;
};

/// `clwb memory`. Returns the exit code, or throws a Failure.
int perform(const MemoryOptions& options);

} // namespace clwb::cli
