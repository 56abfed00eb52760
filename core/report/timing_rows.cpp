#include "core/report/timing_rows.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/report/roofline.h"
#include "core/report/verdict.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace clwb {
namespace {

std::string nanosecondsText(std::int64_t nanoseconds) {
    return durationText(static_cast<double>(nanoseconds));
}

std::vector<std::string> notesOfSamples(const Report& report, const KernelTiming& timing) {
    std::vector<std::string> notes{formatted("median of {}{}", grouped(timing.samples), timing.noisy ? ", noisy" : "")};
    std::ranges::copy(ratesOf(timing), std::back_inserter(notes));
    if (const std::string share = shareText(report, timing); !share.empty())
        notes.push_back(share);
    notes.push_back("least " + nanosecondsText(*timing.minNs));
    notes.push_back("spread ±" + nanosecondsText(*timing.deviationNs));
    return notes;
}

/// All commands of one kind that one step made.
struct StepTotal {
    std::uint64_t passes = 0;
    std::int64_t durationNs = 0;
};

std::vector<std::string> notesOfCommand(const Command& command, const StepTotal& total) {
    const bool isInLoop = total.passes > 1;
    std::vector<std::string> notes;
    if (command.kind == CommandKind::Launch)
        notes.emplace_back(isInLoop ? "no warm-up" : "one launch, with no warm-up");
    if (command.kind != CommandKind::Launch && command.bytes)
        notes.push_back(bytesText(*command.bytes));
    if (const auto time = isInLoop ? static_cast<double>(total.durationNs) / static_cast<double>(total.passes)
                                   : static_cast<double>(command.durationNs().value_or(0));
        time > 0) {
        if (command.bytes && command.movesItsBytes())
            notes.push_back(rateText(static_cast<double>(*command.bytes), time));
        if (command.flops)
            notes.push_back(flopsText(*command.flops / time));
    }
    if (command.isSvm && command.queue)
        notes.emplace_back(command.kind == CommandKind::Map     ? "clEnqueueSVMMap"
                           : command.kind == CommandKind::Unmap ? "clEnqueueSVMUnmap"
                                                                : "clEnqueueSVMMemcpy");
    return notes;
}

/// The row of a step's first command.
TimingRow rowOf(const Report& report, const Command& command, const StepTotal& total) {
    const bool isLaunch = command.kind == CommandKind::Launch;
    TimingRow row{.kind = isLaunch        ? TimingRow::Kind::Kernel
                          : command.queue ? TimingRow::Kind::Transfer
                                          : TimingRow::Kind::Host,
                  .what = commandText(command),
                  .where = command.queue ? formatted("queue {}", *command.queue) : "host",
                  .durationNs = command.durationNs()};
    std::vector<std::string> notes = notesOfCommand(command, total);
    const auto timing = std::ranges::find(report.kernels, command.step, &KernelTiming::step);
    if (isLaunch && timing != report.kernels.end() && timing->medianNs) {
        notes = notesOfSamples(report, *timing);
        if (row.durationNs)
            notes.push_back("first " + nanosecondsText(*row.durationNs));
        row.durationNs = timing->medianNs;
    }
    if (total.passes > 1 && total.durationNs > 0 && row.durationNs) {
        const auto passes = static_cast<std::int64_t>(total.passes);
        const bool hasMedian = isLaunch && timing != report.kernels.end() && timing->medianNs;
        notes.insert(notes.begin(), nanosecondsText(hasMedian ? *row.durationNs : total.durationNs / passes) + " each");
        row.durationNs = hasMedian ? *row.durationNs * passes : total.durationNs;
    }
    if (command.queue && command.clock == Clock::Wall)
        notes.emplace_back("wall clock");
    const bool ranWithChecks = report.coverage && report.coverage->method == SanitizeMethod::Instrumented;
    if (ranWithChecks && isLaunch)
        notes = {"ran with checks, so not timed"};
    row.note = report.sanitized && !ranWithChecks ? "simulated, so no measure of speed" : joined(notes, " · ");
    return row;
}

/// The rows of a loop's steps leave out the gaps between their commands, which for short kernels are most of the time.
std::optional<TimingRow> elapsedRowOf(const Report& report) {
    std::int64_t start = INT64_MAX, end = 0;
    for (const Command& command : report.commands) {
        if (!command.step)
            continue;
        start = std::min(start, command.callStartNs);
        end = std::max({end, command.callEndNs, command.endedNs().value_or(0)});
    }
    if (end <= start || report.sanitized || report.coverage)
        return std::nullopt;
    return TimingRow{TimingRow::Kind::Host, "all steps", "host", end - start,
                     "elapsed in the first run, with the gaps between commands"};
}

} // namespace

std::vector<TimingRow> timingRows(const Report& report) {
    std::vector<TimingRow> rows;
    std::map<std::pair<std::size_t, CommandKind>, StepTotal> totals; // a step in a loop gets one row
    for (const Command& command : report.commands) {
        if (!command.step)
            continue;
        StepTotal& total = totals[{*command.step, command.kind}];
        total.passes += command.passes();
        total.durationNs += command.durationNs().value_or(0);
    }
    const bool hasLoop = std::ranges::any_of(totals, [](const auto& total) { return total.second.passes > 1; });
    for (const Command& command : report.commands) {
        const StepTotal total = command.step ? std::exchange(totals[{*command.step, command.kind}], {}) : StepTotal{1};
        if (total.passes > 0)
            rows.push_back(rowOf(report, command, total));
        if (total.passes > 1)
            rows.back().what += " ×" + grouped(total.passes);
    }
    // The host's times come right after the kernels', for comparison.
    auto at = std::ranges::find(rows.rbegin(), rows.rend(), TimingRow::Kind::Kernel, &TimingRow::kind).base();
    if (at == rows.begin())
        at = rows.end();
    if (const auto elapsed = hasLoop ? elapsedRowOf(report) : std::nullopt)
        at = rows.insert(at, *elapsed) + 1;
    std::set<std::int64_t> seen;
    for (const Result& result : report.results)
        if (result.referenceNs && seen.insert(*result.referenceNs).second) // one C reference serves several
            at = rows.insert(at, {TimingRow::Kind::Host, "reference for " + result.name, "host", result.referenceNs,
                                  "on one host core"}) +
                 1;
    if (!report.notUploaded.empty())
        rows.insert(rows.begin(),
                    {TimingRow::Kind::Transfer, "no upload of " + joined(report.notUploaded), "host", std::nullopt,
                     "kept on the device; run again without an edit to time the transfers"});
    if (!report.notDownloaded.empty())
        rows.push_back({TimingRow::Kind::Transfer, "no download of " + joined(report.notDownloaded), "host",
                        std::nullopt, "compared on the device, and equal to the run that passed before"});
    if (report.build && !rows.empty())
        rows.push_back({TimingRow::Kind::Build, "build", "host", report.build->durationNs,
                        report.build->cached ? "made earlier" : "by the driver"});
    return rows;
}

} // namespace clwb
