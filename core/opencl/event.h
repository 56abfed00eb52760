#pragma once

#include "core/opencl/api.h"

namespace clwb {

/// In the device's nanoseconds, from an epoch of its own.
struct EventTimes {
    std::int64_t queuedNs = 0;
    std::int64_t submitNs = 0;
    std::int64_t startNs = 0;
    std::int64_t endNs = 0;
};

struct Event {
    cl::Event handle;

    /// Throws OpenClError if the command failed.
    void wait(std::string_view subject) const;
    /// The times of a command that has ended on a profiling queue. Nothing if the driver gives no real times.
    std::optional<EventTimes> times() const;
};

using Events = std::vector<Event>;

} // namespace clwb
