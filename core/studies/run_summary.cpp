#include "core/studies/run_summary.h"

#include "core/base/wording.h"
#include "core/report/roofline.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

namespace clwb {
namespace {

Json wholeOrNull(std::optional<double> value) {
    return value ? Json(std::llround(*value)) : Json();
}

} // namespace

RunSummary RunSummary::of(const Report& report) {
    RunSummary summary{
        .status = report.status, .time = kernelTimeOf(report), .comparedWithCapture = report.comparedWithCapture};
    if (report.sanitized) // even a pass must say what was left unchecked
        summary.problem = verdictOf(report).detail;
    else if (report.status != Status::Passed)
        summary.problem = verdictOf(report).detail.substr(0, verdictOf(report).detail.find(" · "));
    summary.driverNs = report.compilerNs();
    for (const KernelTiming& kernel : report.kernels) {
        summary.bytes += static_cast<double>(kernel.bytes * kernel.launches);
        summary.bytesAreEstimated = summary.bytesAreEstimated || kernel.bytesAreEstimated;
        if (kernel.flops)
            summary.flops = summary.flops.value_or(0) + *kernel.flops * static_cast<double>(kernel.launches);
        summary.driverNs += static_cast<double>(kernel.totalNs);
    }
    for (const Command& command : report.commands)
        if (command.kind != CommandKind::Launch && command.kind != CommandKind::HostEdit)
            summary.transfersNs += static_cast<double>(command.durationNs().value_or(0));
    std::set<std::int64_t> seen; // one C reference serves several results
    for (const Result& result : report.results)
        if (result.referenceNs && seen.insert(*result.referenceNs).second)
            summary.hostNs = summary.hostNs.value_or(0) + static_cast<double>(*result.referenceNs);
    return summary;
}

std::string RunSummary::headline() const {
    return headlineOf(status, comparedWithCapture);
}

std::string RunSummary::timeText() const {
    return time ? clwb::timeText(*time) : "";
}

std::string RunSummary::rateText() const {
    if (!time || (!flops && bytes == 0))
        return {};
    return flops > bytes ? flopsText(*flops / time->medianNs)
                         : (bytesAreEstimated ? "est. " : "") + clwb::rateText(bytes, time->medianNs);
}

Json toJson(const RunSummary& summary) {
    const auto part = [&](double KernelTime::*member) {
        return summary.time ? wholeOrNull(*summary.time.*member) : Json();
    };
    Json json{{"status", nameOf(summary.status)},
              {"problem", summary.problem},
              {"median_ns", part(&KernelTime::medianNs)},
              {"deviation_ns", part(&KernelTime::deviationNs)},
              {"margin_ns", part(&KernelTime::marginNs)},
              {"samples", summary.time ? summary.time->samples : 0},
              {"noisy", summary.time && summary.time->noisy},
              {"bytes", wholeOrNull(summary.bytes)},
              {"bytes_are_estimated", summary.bytesAreEstimated},
              {"flops", summary.flops ? Json(*summary.flops) : Json()},
              {"transfers_ns", wholeOrNull(summary.transfersNs)},
              {"host_ns", wholeOrNull(summary.hostNs)},
              {"driver_ns", wholeOrNull(summary.driverNs)}};
    if (summary.comparedWithCapture)
        json["compared_with_capture"] = true;
    return json;
}

RunSummary summaryFromJson(const Json& json) {
    const auto maybe = [&](const char* key) {
        return json.at(key).is_null() ? std::nullopt : std::optional(json.at(key).get<double>());
    };
    RunSummary summary{parseName<Status>(json.at("status").get<std::string>()).value(),
                       json.at("problem"),
                       std::nullopt,
                       json.at("bytes"),
                       json.at("bytes_are_estimated"),
                       maybe("flops"),
                       json.at("transfers_ns"),
                       maybe("host_ns"),
                       json.at("driver_ns"),
                       json.value("compared_with_capture", false)};
    if (maybe("median_ns") > 0)
        summary.time = {json.at("median_ns"), json.at("deviation_ns"), json.at("margin_ns"), json.at("samples"),
                        json.at("noisy")};
    return summary;
}

} // namespace clwb
