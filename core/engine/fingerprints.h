#pragma once

#include "core/engine/builder.h"
#include "core/opencl/queue.h"

namespace clwb {

/// Hashes a buffer's bytes on the device, so that they need not be downloaded to be recognised. A change within eight
/// aligned bytes always changes the hash, and any other change does so but for a chance of about 2^-64.
class Fingerprints {
public:
    /// For the builder's first device. Throws a Failure if that cannot build the kernel.
    Fingerprints(Builder& builder, const ProgressSink& progress);

    /// No command may be writing the buffer. Throws OpenClError.
    std::uint64_t of(const Memory& memory);

private:
    void addUp(const Memory& memory, std::uint64_t bytes, std::uint64_t firstByte);

    Queue m_queue;
    cl::Kernel m_kernel;
    bool m_isCpu;
    std::uint64_t m_items;
    Memory m_sums;
    Memory m_scratch; ///< no kernel may read a WRITE_ONLY buffer, so that is copied here a piece at a time
};

} // namespace clwb
