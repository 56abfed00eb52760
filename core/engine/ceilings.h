#pragma once

#include "core/engine/builder.h"
#include "core/opencl/queue.h"

namespace clwb {

/// Measures the first device's ceilings with kernels of our own, and keeps them in the user's cache.
Ceilings measureCeilings(Builder& builder, const ProgressSink& progress);

/// What was measured earlier for this device and driver version, if anything.
std::optional<Ceilings> keptCeilings(const Device& device);

/// Pushes everything else out of the devices' caches, by having them read a buffer that is larger.
class CacheEvictor {
public:
    CacheEvictor(Builder& builder, const ProgressSink& progress);
    void evict() const;

private:
    struct Sweep {
        Queue queue;
        Memory memory;
        cl::Kernel kernel;
    };

    std::vector<Sweep> m_sweeps;
};

} // namespace clwb
