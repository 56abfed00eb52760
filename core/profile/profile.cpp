#include "core/profile/profile.h"

#include "core/profile/findings.h"

#include <algorithm>
#include <cmath>

namespace clwb {
namespace {

using profiling::AccessTally;
using profiling::SiteTally;

std::uint64_t wholeCount(double count) {
    return static_cast<std::uint64_t>(std::round(std::clamp(count, 0.0, 1e18)));
}

/// Rounding errors of the weights must not show in a mean that is a whole number.
double meanOf(double total, double count) {
    return std::round(total / count * 1e9) / 1e9;
}

bool countsForItsLine(const Site& site) {
    using enum SiteKind;
    return site.line > 0 && (site.kind == Entry || site.kind == Statement || site.kind == Access ||
                             site.kind == Pixel || site.kind == Branch || site.kind == Operations);
}

Traffic trafficOf(const Site& site, AddressSpace space, double bytes) {
    const std::uint64_t read = site.reads ? wholeCount(bytes) : 0, written = site.writes ? wholeCount(bytes) : 0;
    if (space == AddressSpace::Local)
        return {.localRead = read, .localWritten = written};
    if (space == AddressSpace::Constant)
        return {.constantRead = read};
    return {.globalRead = read, .globalWritten = written};
}

void addAccess(const InstrumentedKernel& kernel, const HardwareModel& model, const Site& site, AddressSpace space,
               const AccessTally& tally, LineProfile& line) {
    const bool isLocal = space == AddressSpace::Local;
    line.traffic += trafficOf(site, space, tally.bytes);
    if (tally.byCost.empty()) {
        // The layout of an image and the order of an async copy are the driver's, so they count as wasting nothing.
        line.cost += tally.bytes / (isLocal ? model.banks * model.bankBytes : model.sectorBytes);
        return;
    }
    line.cost += profiling::tripsOf(site) * tally.totalCost();
    const AccessProfile access{.text = site.text,
                               .memory = kernel.objects[tally.typical().object].name,
                               .space = space,
                               .reads = site.reads,
                               .writes = site.writes,
                               .requests = tally.requests(),
                               .cost = meanOf(tally.totalCost(), tally.requests()),
                               .leastCost = meanOf(tally.totalLeastCost(), tally.requests()),
                               .typical = tally.typical().example};
    std::optional<double>& worst = isLocal ? line.bankWays : line.sectorsPerRequest;
    std::optional<double>& least = isLocal ? line.leastBankWays : line.leastSectors;
    if (!worst || access.cost > *worst || (access.cost == *worst && access.leastCost < *least)) {
        worst = access.cost;
        least = access.leastCost;
    }
    line.accesses.push_back(access);
}

LineProfile lineOf(const InstrumentedKernel& kernel, const HardwareModel& model, const std::vector<SiteTally>& tallies,
                   const std::vector<std::size_t>& sites) {
    LineProfile line{.file = kernel.sites[sites.front()].file, .line = kernel.sites[sites.front()].line};
    const SiteTally* busiest = &tallies[sites.front()];
    for (const std::size_t number : sites) {
        const Site& site = kernel.sites[number];
        const SiteTally& tally = tallies[number];
        if (std::pair(tally.executions, tally.runsOfSets) > std::pair(busiest->executions, busiest->runsOfSets))
            busiest = &tally;
        line.flops += wholeCount(site.flops * tally.executions);
        for (const auto& [space, access] : tally.accesses)
            addAccess(kernel, model, site, space, access, line);
        if (site.kind == SiteKind::Branch && tally.runsOfSets > 0)
            line.divergence = std::max(line.divergence.value_or(0), meanOf(tally.divergentRuns, tally.runsOfSets));
    }
    line.executions = wholeCount(busiest->executions);
    line.cost += busiest->runsOfSets;
    if (busiest->executions > 0)
        line.activeLanes = meanOf(busiest->executions, busiest->lanesOfSets);
    std::ranges::stable_sort(line.accesses, std::greater(), [](const AccessProfile& access) {
        return std::pair(access.requests * (access.cost - access.leastCost), access.cost);
    });
    return line;
}

} // namespace

HardwareModel withinLimits(const HardwareModel& model) {
    return {std::clamp(model.lanes, 1u, largestModel.lanes),
            std::clamp(model.sectorBytes, 1u, largestModel.sectorBytes),
            std::clamp(model.banks, 1u, largestModel.banks), std::clamp(model.bankBytes, 1u, largestModel.bankBytes)};
}

Traffic& Traffic::operator+=(const Traffic& other) {
    globalRead += other.globalRead;
    globalWritten += other.globalWritten;
    constantRead += other.constantRead;
    localRead += other.localRead;
    localWritten += other.localWritten;
    return *this;
}

Profile profileOf(const InstrumentedKernel& kernel, const CountedLaunch& counted, const HardwareModel& model) {
    const RecordedLaunch& launch = counted.launch;
    const auto dimensions = static_cast<std::ptrdiff_t>(std::min(launch.dimensions, launch.global.size()));
    Profile profile{.model = withinLimits(model),
                    .kernel = kernel.name,
                    .file = kernel.outline.functions.empty() ? "" : kernel.outline.functions.back().file,
                    .at = launch.at,
                    .passes = launch.passes,
                    .hasCounter = launch.hasCounter,
                    .label = launch.label,
                    .global = {launch.global.begin(), launch.global.begin() + dimensions},
                    .local = {launch.local.begin(), launch.local.begin() + dimensions},
                    .choseLocalSize = launch.choseLocalSize,
                    .groups = counted.groupsInLaunch,
                    .groupsCounted = counted.groups.size(),
                    .hasFaults = counted.itemsWithFaults > 0 || launch.followsFault};
    const std::vector<SiteTally> tallies = profiling::tallySites(kernel, counted, profile.model);
    if (std::ranges::any_of(tallies, &SiteTally::isThinned))
        profile.executionsExamined = counted.eventsPerSite;

    std::map<std::pair<std::string, int>, std::vector<std::size_t>> sitesOfLines;
    for (std::size_t number = 1; number < kernel.sites.size(); ++number)
        if (const Site& site = kernel.sites[number]; countsForItsLine(site))
            sitesOfLines[{site.file, site.line}].push_back(number);
    for (const auto& [place, sites] : sitesOfLines) {
        const LineProfile& line = profile.lines.emplace_back(lineOf(kernel, profile.model, tallies, sites));
        profile.traffic += line.traffic;
        profile.flops += line.flops;
    }
    for (std::size_t number = 1; number < kernel.sites.size(); ++number)
        for (const auto& [space, access] : tallies[number].accesses) {
            std::uint64_t& total = space == AddressSpace::Local ? profile.bankWays : profile.sectors;
            total += wholeCount(profiling::tripsOf(kernel.sites[number]) * access.totalCost());
        }
    profile.findings = profiling::findingsOf(profile, kernel, tallies);
    return profile;
}

void applyCounts(const Profile& profile, Report& report) {
    for (KernelTiming& timing : report.kernels) {
        if (timing.step != profile.at.step || timing.name != profile.kernel ||
            (profile.passes > 1 && profile.hasCounter) || profile.hasFaults)
            continue;
        if (timing.bytesAreEstimated || timing.bytesAreCounted) {
            timing.bytes = profile.traffic.offChip();
            timing.bytesAreEstimated = false;
            timing.bytesAreCounted = true;
        }
        if (profile.flops > 0 && (!timing.flops || timing.flopsAreCounted)) {
            timing.flops = static_cast<double>(profile.flops);
            timing.flopsAreCounted = true;
        }
    }
}

} // namespace clwb
