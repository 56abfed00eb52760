#include "core/studies/size_sweep.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/csv.h"
#include "core/report/common_fields.h"
#include "core/report/verdict.h"

#include <algorithm>

namespace clwb {
namespace {

bool isTimed(const RunSummary& run) {
    return exitCodeOf(run.status) == 0 && run.time;
}

} // namespace

std::optional<std::uint64_t> SizeSweep::deviceWinsFrom(bool withTransfers) const {
    // The split that the most points agree with, so that one disturbed sample does not move it far.
    std::optional<std::uint64_t> from;
    int lead = 0, bestLead = 0;
    for (auto point = points.rbegin(); point != points.rend(); ++point) {
        const RunSummary& run = point->run;
        if (!run.counts() || !run.hostNs)
            continue;
        lead += run.time->medianNs + (withTransfers ? run.transfersNs : 0) < *run.hostNs ? 1 : -1;
        if (lead > bestLead) {
            bestLead = lead;
            from = point->size;
        }
    }
    return from;
}

Table SizeSweep::table() const {
    Table rows{{param, "Verdict", "Kernel", "With transfers", "Host", "Rate", "Note"}};
    for (const auto& [size, run] : points) {
        const bool shown = isTimed(run);
        rows.push_back({grouped(size), run.headline(), shown ? durationText(run.time->medianNs) : "",
                        shown ? durationText(run.time->medianNs + run.transfersNs) : "",
                        shown && run.hostNs ? durationText(*run.hostNs) : "", shown ? run.rateText() : "",
                        shown ? "" : run.problem});
    }
    return rows;
}

std::string SizeSweep::findings() const {
    if (std::ranges::none_of(points, [](const SizePoint& point) { return point.run.counts(); }))
        return points.empty() ? ""
                              : "No size was verified, so there is nothing to compare. The host's time is that of the "
                                "expectations.";
    const auto from = [&](bool withTransfers) {
        const auto size = deviceWinsFrom(withTransfers);
        return size ? formatted("from {} = {}", param, grouped(*size)) : "not at these sizes";
    };
    return formatted("The kernel beats one host core: {}. With its transfers: {}.", from(false), from(true));
}

std::string SizeSweep::csv() const {
    std::string text = csvLine({param, "status", "median_ns", "transfers_ns", "host_ns", "bytes", "problem"});
    for (const auto& [size, run] : points)
        text +=
            csvLine({std::to_string(size), nameOf(run.status), run.time ? formatted("{:.0f}", run.time->medianNs) : "",
                     formatted("{:.0f}", run.transfersNs), run.hostNs ? formatted("{:.0f}", *run.hostNs) : "",
                     formatted("{:.0f}", run.bytes), run.problem});
    return text;
}

Json toJson(const SizeSweep& sweep) {
    Json json{{"format", 1},
              {"status", nameOf(sweep.status)},
              {"devices", encode(sweep.devices)},
              {"diagnostics", encode(sweep.diagnostics)},
              {"param", sweep.param},
              {"kernel_wins_from", encode(sweep.deviceWinsFrom(false))},
              {"device_wins_from", encode(sweep.deviceWinsFrom(true))},
              {"points", Json::array()}};
    for (const SizePoint& point : sweep.points)
        json["points"].emplace_back(Json{{"size", point.size}}).update(toJson(point.run));
    return json;
}

} // namespace clwb
