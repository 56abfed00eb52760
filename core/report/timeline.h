#pragma once

#include "core/report/report.h"

namespace clwb {

/// A command on the host's clock. Without profiling, its waiting is all counted as queued.
struct Span {
    std::size_t command = 0;
    std::size_t lane = 0; ///< 0 for the host, then one for each queue
    std::size_t row = 0;  ///< within the lane, so that spans do not hide each other
    std::int64_t queuedNs = 0;
    std::int64_t submitNs = 0;
    std::int64_t startNs = 0;
    std::int64_t endNs = 0;
};

struct Lane {
    std::string title;
    std::string clock; ///< how far its position can be trusted
    std::size_t rows = 1;
};

struct Timeline {
    std::vector<Lane> lanes;
    std::vector<Span> spans; ///< one for each command, in their order
    /// When two or more commands of the queues were running. Queues whose clock is not aligned take no part.
    std::vector<std::pair<std::int64_t, std::int64_t>> overlaps;
    bool hasLaterPasses = false; ///< some spans stand for many passes, whose overlaps are not known

    std::string overlapText() const;
};

Timeline timelineOf(const Report& report);

/// A command's phases, size, rate and waits, a line each.
std::string spanText(const Report& report, const Span& span);

/// The Trace Event Format, which Perfetto and chrome://tracing open.
std::string chromeTrace(const Report& report);

} // namespace clwb
