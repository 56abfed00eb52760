#pragma once

#include "core/base/json.h"
#include "core/report/replies.h"

namespace clwb {

/// The points measured so far. Each point is a request of its own, so that a stop or a crash keeps the earlier ones.
struct MemoryStudy {
    Status status = Status::Passed;
    std::vector<DeviceSummary> devices;
    std::vector<MemoryPoint> points;
    std::vector<Diagnostic> diagnostics;

    /// What is to be measured, from small sizes to large ones.
    static std::vector<MemoryRequest> requests(const std::string& device, std::uint64_t largestBytes);
    /// Adds the reply to one request. False if the study cannot go on.
    bool add(const MemoryRequest& request, MemoryReply reply);

    /// The fastest verified point at the measured size nearest to `bytes`. The unaligned strategy is chosen only if no
    /// other worked, since nobody should misalign an array on purpose.
    const MemoryPoint* bestFor(std::uint64_t bytes, bool allowsSvm = true) const;

    /// Whether, at the largest size, the driver spent too little time to have copied the data. Nothing while
    /// the sizes are too small to tell.
    std::optional<bool> appearsZeroCopy(Strategy strategy) const;
    /// "Zero-copy: … Fastest single transfers: …"
    std::string findings() const;
    std::string csv() const;
};

constexpr std::uint64_t usualLargestBytes = std::uint64_t{256} << 20;

Json toJson(const MemoryStudy& study);

} // namespace clwb
