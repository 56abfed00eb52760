#pragma once

#include "core/engine/execution.h"
#include "core/engine/sanitized_launch.h"

namespace clwb {

/// Copies, on the device, of the buffers that a launch may write, so that it can be launched several times from the
/// same state. No command may be running. The constructor throws a `no_sanitizer` Failure if there is no room.
class SavedBuffers {
public:
    SavedBuffers(const SanitizedLaunch& launch, const Execution& execution);

    void restore() const;
    std::uint64_t sizeBytes() const { return m_sizeBytes; }

private:
    struct Saved {
        Region region;
        Region copy;
    };

    const Queue& m_queue;
    std::vector<Saved> m_saved;
    std::uint64_t m_sizeBytes = 0;
};

} // namespace clwb
