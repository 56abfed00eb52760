#include "core/profile/findings.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/profile/profile_text.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace clwb::profiling {
namespace {

using Kind = ProfileFinding::Kind;

constexpr double leastWeight = 0.02;
constexpr double leastWaste = 1.2; ///< an access's cost, against the least for its bytes
constexpr double leastDivergence = 0.25;
constexpr double mostActiveLanes = 0.4;

/// The distance in bytes from a lane's address to the next lane's, if at least half of the neighbours agree on one.
std::optional<std::int64_t> strideOf(const SetRequest& request) {
    std::map<std::int64_t, std::size_t> votes;
    std::size_t pairs = 0;
    const LaneBytes* previous = &request.front();
    for (const LaneBytes& part : request) {
        if (part.lane == previous->lane)
            continue;
        const std::int64_t distance = part.offsetBytes - previous->offsetBytes, lanes = part.lane - previous->lane;
        if (part.allocation == previous->allocation && distance % lanes == 0)
            ++votes[std::abs(distance / lanes)];
        ++pairs;
        previous = &part;
    }
    const auto most = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    if (most == votes.end() || most->second * 2 < pairs)
        return std::nullopt;
    return most->first;
}

/// From the first lane's first byte to its last.
std::int64_t laneSpanOf(const SetRequest& request) {
    std::int64_t end = 0;
    for (const LaneBytes& part : request)
        if (part.lane == request.front().lane)
            end = part.offsetBytes + part.bytes;
    return end - request.front().offsetBytes;
}

struct Rows {
    std::int64_t length = 0; ///< in elements
    std::int64_t elementBytes = 0;

    std::int64_t bytes() const { return length * elementBytes; }
};

class Finder {
public:
    Finder(const Profile& profile, const InstrumentedKernel& kernel, const std::vector<SiteTally>& tallies)
        : m_profile(profile), m_model(profile.model), m_kernel(kernel), m_tallies(tallies) {
        for (const LineProfile& line : profile.lines)
            m_totalCost += line.cost;
    }

    std::vector<ProfileFinding> find() {
        for (std::size_t number = 1; number < m_tallies.size(); ++number) {
            const Site& site = m_kernel.sites[number];
            for (const auto& [space, access] : m_tallies[number].accesses)
                examineAccess(site, space, access);
            if (site.kind == SiteKind::Branch)
                examineBranch(site, m_tallies[number]);
        }
        examineIdleLanes();
        examineGroupSize();
        std::ranges::stable_sort(m_findings, std::greater(), &ProfileFinding::weight);
        // One finding of a kind is enough for an array on a line, as in a stencil's row of neighbours.
        std::set<std::tuple<Kind, std::string, int, std::string>> seen;
        std::vector<ProfileFinding> findings;
        for (const Candidate& finding : m_findings)
            if (seen.emplace(finding.kind, finding.file, finding.line, finding.array).second)
                findings.push_back(finding);
        return findings;
    }

private:
    struct Candidate : ProfileFinding {
        std::string array;
    };

    /// An access that costs more than its bytes need.
    struct Waste {
        const Site& site;
        const MemoryObject& object;
        const SimilarRequests& typical;
        std::optional<std::int64_t> stride;
        std::string verb;
        std::string cost; ///< "a 32-way bank conflict", "32 sectors for each request, where 4 would do"
    };

    struct Advice {
        Kind kind = Kind::Strided;
        std::string what; ///< "a column of `tile`"
        std::string wayOut;
    };

    void add(Kind kind, const std::string& file, int line, double saving, const std::string& text,
             const std::string& array = {}) {
        if (saving > 0 && saving >= leastWeight * m_totalCost)
            m_findings.push_back(
                {{kind, file, line, placeText(m_profile, file, line) + " " + text, std::min(1.0, saving / m_totalCost)},
                 array});
    }

    static std::string strideText(const Waste& waste) {
        const auto stride = static_cast<std::uint64_t>(*waste.stride);
        const std::uint64_t size = waste.object.elementBytes;
        return formatted("`{}` with a stride of {}", waste.object.name,
                         size > 0 && stride % size == 0 ? counted(stride / size, "element") : counted(stride, "byte"));
    }

    void examineAccess(const Site& site, AddressSpace space, const AccessTally& access) {
        if (access.byCost.empty() || access.totalCost() < leastWaste * access.totalLeastCost())
            return;
        const SimilarRequests& typical = access.typical();
        const RequestCost typicalCost = costOf(typical.example, space, m_model);
        if (typicalCost.actual == typicalCost.least)
            return;
        const double mean = access.totalCost() / access.requests();
        const std::string least = meanText(access.totalLeastCost() / access.requests());
        std::string cost = formatted("{} sectors for each request, where {} would do", meanText(mean), least);
        if (space == AddressSpace::Local) {
            const std::string ways = meanText(mean), whole = ways.substr(0, ways.find('.'));
            cost =
                formatted("{} {}-way bank conflict{}{}", ways[0] == '8' || whole == "11" || whole == "18" ? "an" : "a",
                          ways, access.byCost.size() > 1 ? " on average" : "",
                          least == "1" ? "" : formatted(", where {} ways would do", least));
        }
        const Waste waste{site,
                          m_kernel.objects[typical.object],
                          typical,
                          strideOf(typical.example),
                          !site.writes ? "reads"
                          : site.reads ? "updates"
                                       : "writes",
                          cost};
        if (const auto advice = space == AddressSpace::Local ? adviceOnBanks(waste) : adviceOnSectors(waste))
            add(advice->kind, site.file, site.line, tripsOf(site) * (access.totalCost() - access.totalLeastCost()),
                formatted("{} {}: {}; {}", waste.verb, advice->what, waste.cost, advice->wayOut), waste.object.name);
    }

    std::optional<Advice> adviceOnSectors(const Waste& waste) const {
        const SetRequest& request = waste.typical.example;
        const std::string name = formatted("`{}`", waste.object.name);
        const std::int64_t span = laneSpanOf(request);
        if (!waste.stride)
            return Advice{Kind::Scattered, name + " at scattered places",
                          "order the data or the work so that neighbouring work-items use neighbouring elements"};
        const bool usesPart = request.front().bytes < waste.object.elementBytes &&
                              *waste.stride == static_cast<std::int64_t>(waste.object.elementBytes);
        if (usesPart)
            return Advice{Kind::Strided, "a part of each element of " + name,
                          "use the whole element at once, or give each part an array of its own"};
        if (*waste.stride > span)
            return Advice{Kind::Strided, strideText(waste),
                          m_profile.global.size() > 1
                              ? "let dimension 0 of the launch run along the rows, or go through a tile in local memory"
                              : "let neighbouring work-items use neighbouring elements"};

        // Neighbours share an address or lie side by side, so the waste is at the ends of the runs that they form.
        const bool hasSeveralRows = m_profile.local.size() > 1 && m_profile.local[0] < m_model.lanes &&
                                    request.back().lane - request.front().lane >= m_profile.local[0];
        const std::int64_t start = std::ranges::min(request, {}, &LaneBytes::offsetBytes).offsetBytes;
        const RequestCost cost = costOf(request, AddressSpace::Global, m_model);
        if (hasSeveralRows && *waste.stride * static_cast<std::int64_t>(m_profile.local[0]) < m_model.sectorBytes) {
            if (cost.actual <= cost.least + 1)
                return std::nullopt;
            return Advice{
                Kind::Strided,
                formatted("less than a sector of {} in each row of {}", name, counted(m_profile.local[0], "work-item")),
                "make the work-group wider in dimension 0"};
        }
        SetRequest shifted = request;
        for (LaneBytes& part : shifted)
            part.offsetBytes -= start % m_model.sectorBytes;
        if (costOf(shifted, AddressSpace::Global, m_model).actual < cost.actual)
            return Advice{
                Kind::Misaligned,
                formatted("{} from {} past the start of a sector", name,
                          counted(static_cast<std::uint64_t>(start % m_model.sectorBytes), "byte")),
                formatted("shift or pad the data so that a set's first lane starts at a multiple of {} bytes, "
                          "or take neighbours' values from a tile in local memory",
                          m_model.sectorBytes)};
        // Gaps that idle lanes leave are the fault of the branch.
        if (request.back().lane - request.front().lane >= request.size())
            return std::nullopt;
        return Advice{
            Kind::Scattered, name + " in several short pieces",
            formatted("make each piece start at a multiple of {} bytes and fill its sectors", m_model.sectorBytes)};
    }

    /// The innermost rows of an array with several dimensions.
    std::optional<Rows> rowsOf(const MemoryObject& object) const {
        const std::vector<ValueType>& types = m_kernel.outline.types;
        std::optional<Rows> rows;
        std::size_t type = object.type;
        // What an argument points to is already one of many.
        for (std::size_t depth = object.parameter ? 1 : 0;
             depth <= types.size() && type < types.size() && types[type].kind == ValueType::Kind::Array; ++depth) {
            const ValueType& array = types[type];
            if (depth > 0 && array.length > 0 && array.bytes >= array.length)
                rows = Rows{static_cast<std::int64_t>(array.length),
                            static_cast<std::int64_t>(array.bytes / array.length)};
            type = array.inner;
        }
        return rows;
    }

    /// The bank ways of the requests, if each row had `padding` more elements.
    double paddedWays(const SimilarRequests& requests, const Rows& rows, std::int64_t padding) const {
        SetRequest request = requests.example;
        for (LaneBytes& part : request)
            part.offsetBytes += part.offsetBytes / rows.bytes() * padding * rows.elementBytes;
        return requests.count * costOf(request, AddressSpace::Local, m_model).actual;
    }

    /// The row length that is best for all accesses to the array together, if it at least halves this one's conflict.
    std::optional<std::int64_t> betterLength(const Waste& waste, const Rows& rows) const {
        const auto totalWays = [&](std::int64_t padding) {
            double ways = 0;
            for (const SiteTally& tally : m_tallies)
                if (const auto local = tally.accesses.find(AddressSpace::Local); local != tally.accesses.end())
                    for (const auto& [cost, similar] : local->second.byCost)
                        if (similar.object == waste.typical.object)
                            ways += paddedWays(similar, rows, padding);
            return ways;
        };
        std::int64_t best = 0;
        double fewestWays = totalWays(0);
        for (std::int64_t padding = 1; padding <= std::min<std::int64_t>(rows.length, 32); ++padding)
            // More padding takes more memory, so it must be clearly better.
            if (const double ways = totalWays(padding); ways < 0.9 * fewestWays) {
                best = padding;
                fewestWays = ways;
            }
        if (best == 0 || 2 * paddedWays(waste.typical, rows, best) > paddedWays(waste.typical, rows, 0))
            return std::nullopt;
        return rows.length + best;
    }

    std::optional<Advice> adviceOnBanks(const Waste& waste) const {
        const std::string name = formatted("`{}`", waste.object.name);
        const std::int64_t stride = waste.stride.value_or(0);
        const bool isStrided = stride > laneSpanOf(waste.typical.example);
        const std::string neighbours = "let neighbouring work-items use neighbouring elements";
        if (const auto rows = rowsOf(waste.object)) {
            const bool isColumn = stride > 0 && stride % rows->bytes() == 0;
            if (const auto length = betterLength(waste, *rows))
                return Advice{Kind::BankConflict, (isColumn ? "a column of " : "several rows of ") + name,
                              formatted("pad its rows to {}", *length)};
            if (isColumn)
                return Advice{Kind::BankConflict, "a column of " + name, "swap the array's dimensions"};
        } else if (const auto size = static_cast<std::int64_t>(waste.object.elementBytes);
                   isStrided && size > 0 && stride % size == 0 && stride / size >= 8) {
            if (const auto length = betterLength(waste, {stride / size, size}))
                return Advice{Kind::BankConflict, strideText(waste),
                              formatted("if it holds rows of {}, pad them to {}", stride / size, *length)};
        }
        if (isStrided)
            return Advice{Kind::BankConflict, strideText(waste), neighbours};
        return Advice{Kind::BankConflict, name + " at places that share a bank", neighbours};
    }

    void examineBranch(const Site& site, const SiteTally& tally) {
        if (tally.divergentRuns > 0 && tally.divergentRuns >= leastDivergence * tally.runsOfSets)
            add(Kind::Divergence, site.file, site.line, tally.divergentRuns,
                formatted("sends the lanes of a set different ways {} of the time, so the set runs each way in turn; "
                          "order the work so that {} neighbouring work-items choose alike",
                          percentText(tally.divergentRuns / tally.runsOfSets), m_model.lanes));
    }

    /// Only the line that loses most is named, since the lines of one block all lose for the same reason.
    void examineIdleLanes() {
        const Site* worst = nullptr;
        double mostLost = 0, share = 0;
        for (std::size_t number = 1; number < m_tallies.size(); ++number) {
            const SiteTally& tally = m_tallies[number];
            if (m_kernel.sites[number].kind != SiteKind::Statement || tally.executions == 0)
                continue;
            const double active = tally.executions / tally.lanesOfSets, lost = tally.runsOfSets * (1 - active);
            if (active <= mostActiveLanes && lost > mostLost) {
                worst = &m_kernel.sites[number];
                mostLost = lost;
                share = active;
            }
        }
        if (worst)
            add(Kind::IdleLanes, worst->file, worst->line, mostLost,
                formatted("runs with only {} of a set's lanes, while the others wait; give the work to neighbouring "
                          "work-items, in equal amounts",
                          percentText(share)));
    }

    void examineGroupSize() {
        std::uint64_t items = 1;
        for (const std::uint64_t size : m_profile.local)
            items *= size;
        if (m_profile.choseLocalSize || m_profile.groups < 2 || 2 * items > m_model.lanes ||
            m_kernel.outline.functions.empty())
            return;
        double runs = 0;
        for (std::size_t number = 1; number < m_tallies.size(); ++number)
            if (m_kernel.sites[number].kind == SiteKind::Entry || m_kernel.sites[number].kind == SiteKind::Statement)
                runs += m_tallies[number].runsOfSets;
        const OutlineFunction& kernel = m_kernel.outline.functions.back();
        add(Kind::IdleLanes, kernel.file, kernel.line, runs * (1 - static_cast<double>(items) / m_model.lanes),
            formatted("starts `{}` in work-groups of {}, which leave {} of a set's {} lanes idle; make the local size "
                      "a multiple of {}",
                      kernel.name, items, m_model.lanes - items, m_model.lanes, m_model.lanes));
    }

    const Profile& m_profile;
    const HardwareModel& m_model;
    const InstrumentedKernel& m_kernel;
    const std::vector<SiteTally>& m_tallies;
    double m_totalCost = 0;
    std::vector<Candidate> m_findings;
};

} // namespace

double tripsOf(const Site& site) {
    return site.reads && site.writes && !site.isAtomic ? 2 : 1;
}

std::vector<ProfileFinding> findingsOf(const Profile& profile, const InstrumentedKernel& kernel,
                                       const std::vector<SiteTally>& tallies) {
    return Finder(profile, kernel, tallies).find();
}

} // namespace clwb::profiling
