#include "core/capture/listing.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

std::string launchesText(std::uint64_t count) {
    return grouped(count) + (count == 1 ? " launch" : " launches");
}

} // namespace

std::uint32_t Listing::indexOfName(const std::string& name) {
    const auto [found, isNew] = m_nameIndices.try_emplace(name, static_cast<std::uint32_t>(names.size()));
    if (isNew)
        names.push_back(name);
    return found->second;
}

std::vector<KernelTotal> kernelTotalsOf(const Listing& listing) {
    std::vector<KernelTotal> totals(listing.names.size());
    for (const LogEntry& launch : listing.launches) {
        KernelTotal& total = totals[launch.name];
        total.name = launch.name;
        ++total.launches;
        if (launch.durationNs != LogEntry::noTime) {
            ++total.timedLaunches;
            total.totalNs += launch.durationNs;
        }
    }
    std::erase_if(totals, [](const KernelTotal& total) { return total.launches == 0; });
    std::ranges::stable_sort(totals, std::greater(), &KernelTotal::totalNs);
    return totals;
}

std::string countsText(const Listing& listing) {
    const auto kept = static_cast<std::uint64_t>(
        std::ranges::count_if(listing.chosen, [](const auto& chosen) { return chosen.second.reason.empty(); }));
    return formatted("{} of {}, {} and {}; {} {} kept", launchesText(listing.launches.size()),
                     counted(kernelTotalsOf(listing).size(), "kernel"), counted(listing.transfers.size(), "transfer"),
                     counted(listing.failedCalls.size(), "failed call"), launchesText(kept), kept == 1 ? "is" : "are");
}

std::optional<std::string> interruptionText(const Listing& listing) {
    const auto first = std::ranges::find(listing.launches, EntryState::Unfinished, &LogEntry::state);
    if (!listing.end || listing.end->signal == 0 || first == listing.launches.end())
        return std::nullopt;
    const auto chosen = listing.chosen.find(first->launch);
    return formatted("the application ended ({}) before launch {} of {} was seen to finish{}", listing.end->text(),
                     first->launch, listing.names[first->name],
                     chosen == listing.chosen.end()
                         ? formatted(": to keep that launch, capture again with --launch {}", first->launch)
                     : chosen->second.experiment.empty() ? ""
                                                         : ": that launch is kept as " + chosen->second.experiment);
}

} // namespace clwb::capturing
