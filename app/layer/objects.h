#pragma once

#include "app/layer/driver.h"

namespace clwb::capturing {

/// A memory object or a sampler, which an argument's bytes may name.
struct HeldObject {
    void* handle = nullptr;
    bool isSampler = false;
    const char* obstacle = nullptr;  ///< what it is, if its contents cannot be kept
    std::atomic<long> references{1}; ///< the application's. At 0, the handle may name another object
};

/// Keeps known<HeldObject>() up to date.
void hookObjects(cl_icd_dispatch& calls);

} // namespace clwb::capturing
