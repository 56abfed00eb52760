#pragma once

#include "core/capture/listing.h"

#include <span>

namespace clwb::ui {

/// A launch or a transfer on a timeline. One without times is a moment at its call.
struct TimeBar {
    std::int64_t startNs = 0;
    std::int64_t endNs = 0;
    std::uint32_t index = 0; ///< into the listing's launches or transfers
};

TimeBar timeBarOf(const capturing::LogEntry& entry, std::size_t index);

/// One line of a timeline. Both the starts and the ends of its bars are in order, so it can be searched by time: a bar
/// that ends before an earlier one is given that one's end.
struct TimeTrack {
    bool hasTransfers = false; ///< or else launches
    std::vector<TimeBar> bars;
    std::map<std::uint32_t, std::vector<TimeBar>> barsOfKernel;
};

/// The bars from the first that has not ended before this time.
std::span<const TimeBar> barsFrom(std::span<const TimeBar> bars, double timeNs);

struct QueueLane {
    std::uint32_t queue = 0;
    std::vector<TimeTrack> tracks; ///< those of launches first
};

/// A listing with all that the views would otherwise have to go through it for. It is made away from the window's
/// thread, and never changed.
struct IndexedListing {
    IndexedListing() = default;
    explicit IndexedListing(capturing::Listing whole);

    /// The index of the launch with this number.
    std::optional<std::size_t> findLaunch(std::uint32_t number) const;
    /// Null if the launch was not chosen for keeping.
    const capturing::ChosenLaunch* chosen(std::uint32_t number) const;

    capturing::Listing listing;
    std::vector<capturing::KernelTotal> totals;
    std::vector<std::vector<std::uint32_t>> launchesOfKernel; ///< for each of the listing's names, indices in order
    std::vector<QueueLane> lanes;                             ///< of the queues that have commands
    std::int64_t firstNs = 0;
    std::int64_t lastNs = 0;
    std::string counts;
    std::optional<std::string> interruption;
};

} // namespace clwb::ui
