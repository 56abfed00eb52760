#include "core/studies/run_list.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/data/csv.h"
#include "core/report/report_json.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb {

Status RunList::status() const {
    const auto rank = [](const LabelledRun& run) {
        return std::pair(run.report.status == Status::Passed, run.report.status);
    };
    return runs.empty() ? Status::Cancelled : std::ranges::min_element(runs, {}, rank)->report.status;
}

Table RunList::table() const {
    Table rows{{subject == "file" ? "File" : "Device", "Verdict", "Kernel", "Rate", "Transfers", "Note"}};
    for (const LabelledRun& each : runs) {
        const RunSummary run = RunSummary::of(each.report);
        rows.push_back({each.label + (each.device.empty() ? "" : " on " + each.device), run.headline(), run.timeText(),
                        run.rateText(), run.transfersNs > 0 ? durationText(run.transfersNs) : "", run.problem});
    }
    return rows;
}

std::string RunList::findings() const {
    const LabelledRun* fastest = nullptr;
    std::size_t passed = 0;
    for (const LabelledRun& each : runs) {
        passed += each.report.status == Status::Passed ? 1 : 0;
        if (const RunSummary run = RunSummary::of(each.report);
            run.counts() && (!fastest || run.time->medianNs < kernelTimeOf(fastest->report)->medianNs))
            fastest = &each;
    }
    const bool hasCaptures =
        std::ranges::any_of(runs, [](const LabelledRun& each) { return each.report.comparedWithCapture; });
    return runs.empty() ? ""
                        : formatted("{} of {} passed.", passed,
                                    counted(runs.size(), runs.back().device.empty() ? subject : "run")) +
                              (hasCaptures && passed > 0 ? " What an application got need not be right." : "") +
                              (fastest && passed > 1 && subject == "device"
                                   ? formatted(" The fastest of those is {}.", fastest->label)
                                   : "");
}

std::string RunList::csv() const {
    std::string text = csvLine({subject, "status", "median_ns", "transfers_ns", "problem"});
    for (const LabelledRun& each : runs) {
        const RunSummary run = RunSummary::of(each.report);
        text += csvLine({each.label, nameOf(run.status), run.time ? formatted("{:.0f}", run.time->medianNs) : "",
                         formatted("{:.0f}", run.transfersNs), run.problem});
    }
    return text;
}

Json toJson(const RunList& list) {
    Json json{
        {"format", 1}, {"status", nameOf(list.status())}, {"diagnostics", Json::array()}, {"runs", Json::array()}};
    for (const LabelledRun& run : list.runs) {
        Json& entry = json["runs"].emplace_back(Json{{list.subject, run.label}});
        if (!run.device.empty())
            entry["device"] = run.device;
        entry.update(toJson(run.report));
    }
    return json;
}

} // namespace clwb
