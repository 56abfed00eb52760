#include "ui/model/indexed_listing.h"

#include <algorithm>

namespace clwb::ui {
namespace {

void appendInOrder(std::vector<TimeBar>& bars, TimeBar bar) {
    if (!bars.empty())
        bar.endNs = std::max(bar.endNs, bars.back().endNs);
    bars.push_back(bar);
}

/// Gives each queue's lane the tracks for these commands: one, or a few where they may run side by side.
void addTracks(std::vector<QueueLane>& lanes, const capturing::Listing& listing, bool areTransfers) {
    constexpr std::size_t mostSideBySide = 4;
    const std::vector<capturing::LogEntry>& entries = areTransfers ? listing.transfers : listing.launches;
    std::vector<std::vector<TimeBar>> barsOfQueue(lanes.size());
    for (std::size_t i = 0; i < entries.size(); ++i)
        barsOfQueue[entries[i].queue].push_back(timeBarOf(entries[i], i));
    for (std::size_t queue = 0; queue < lanes.size(); ++queue) {
        if (!std::ranges::is_sorted(barsOfQueue[queue], {}, &TimeBar::startNs))
            std::ranges::stable_sort(barsOfQueue[queue], {}, &TimeBar::startNs);
        std::vector<TimeTrack>& tracks = lanes[queue].tracks;
        const std::size_t first = tracks.size();
        const std::size_t last = first + (listing.queues[queue].outOfOrder ? mostSideBySide - 1 : 0);
        for (const TimeBar& bar : barsOfQueue[queue]) {
            std::size_t track = first;
            while (track < std::min(last, tracks.size()) && tracks[track].bars.back().endNs > bar.startNs)
                ++track;
            if (track == tracks.size())
                tracks.push_back({.hasTransfers = areTransfers});
            appendInOrder(tracks[track].bars, bar);
            if (!areTransfers)
                appendInOrder(tracks[track].barsOfKernel[entries[bar.index].name], bar);
        }
    }
}

} // namespace

TimeBar timeBarOf(const capturing::LogEntry& entry, std::size_t index) {
    const bool isTimed = entry.durationNs != capturing::LogEntry::noTime;
    return {isTimed ? entry.startNs : entry.calledNs, isTimed ? entry.startNs + entry.durationNs : entry.calledNs,
            static_cast<std::uint32_t>(index)};
}

std::span<const TimeBar> barsFrom(std::span<const TimeBar> bars, double timeNs) {
    return {std::partition_point(bars.data(), bars.data() + bars.size(),
                                 [&](const TimeBar& bar) { return static_cast<double>(bar.endNs) < timeNs; }),
            bars.data() + bars.size()};
}

IndexedListing::IndexedListing(capturing::Listing whole)
    : listing(std::move(whole)), totals(kernelTotalsOf(listing)), launchesOfKernel(listing.names.size()),
      lanes(listing.queues.size()), counts(countsText(listing)), interruption(interruptionText(listing)) {
    for (std::uint32_t i = 0; i < listing.launches.size(); ++i)
        launchesOfKernel[listing.launches[i].name].push_back(i);
    for (std::uint32_t queue = 0; queue < lanes.size(); ++queue)
        lanes[queue].queue = queue;
    addTracks(lanes, listing, false);
    addTracks(lanes, listing, true);
    std::erase_if(lanes, [](const QueueLane& lane) { return lane.tracks.empty(); });
    firstNs = lanes.empty() ? 0 : INT64_MAX;
    for (const QueueLane& lane : lanes)
        for (const TimeTrack& track : lane.tracks) {
            firstNs = std::min(firstNs, track.bars.front().startNs);
            lastNs = std::max(lastNs, track.bars.back().endNs);
        }
}

std::optional<std::size_t> IndexedListing::findLaunch(std::uint32_t number) const {
    const auto found = std::ranges::lower_bound(listing.launches, number, {}, &capturing::LogEntry::launch);
    if (found == listing.launches.end() || found->launch != number)
        return std::nullopt;
    return static_cast<std::size_t>(found - listing.launches.begin());
}

const capturing::ChosenLaunch* IndexedListing::chosen(std::uint32_t number) const {
    const auto found = listing.chosen.find(number);
    return found == listing.chosen.end() ? nullptr : &found->second;
}

} // namespace clwb::ui
