#include "core/report/timing_rows.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/report/verdict.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace clwb {
namespace {

std::string timeText(std::int64_t nanoseconds) {
    return durationText(static_cast<double>(nanoseconds));
}

TimingRow rowOf(const Report& report, const Command& command) {
    TimingRow row{.kind = command.queue ? TimingRow::Kind::Transfer : TimingRow::Kind::Host,
                  .what = commandText(command),
                  .where = command.queue ? formatted("queue {}", *command.queue) : "host",
                  .durationNs = command.durationNs()};
    std::vector<std::string> notes;
    if (command.kind == CommandKind::Launch) {
        row.kind = TimingRow::Kind::Kernel;
        const auto timing = std::ranges::find(report.kernels, command.step, &KernelTiming::step);
        if (timing != report.kernels.end() && timing->medianNs) {
            notes.push_back(formatted("median of {}", timing->samples));
            if (row.durationNs)
                notes.push_back("first " + timeText(*row.durationNs));
            row.durationNs = timing->medianNs;
        } else {
            notes.emplace_back("one launch, with no warm-up");
        }
    } else if (command.bytes) {
        notes.push_back(bytesText(*command.bytes));
    }
    if (const auto time = static_cast<double>(row.durationNs.value_or(0)); time > 0) {
        if (command.bytes && command.movesItsBytes())
            notes.push_back(rateText(static_cast<double>(*command.bytes), time));
        if (command.flops)
            notes.push_back(formatted("{:.4g} GFLOP/s", *command.flops / time));
    }
    if (command.queue && command.clock == Clock::Wall)
        notes.emplace_back("wall clock");
    row.note = joined(notes, " · ");
    return row;
}

} // namespace

std::vector<TimingRow> timingRows(const Report& report) {
    std::vector<TimingRow> rows;
    std::map<std::pair<std::size_t, CommandKind>, std::size_t> passes; // a step in a loop gets one row
    for (const Command& command : report.commands)
        if (command.step)
            ++passes[{*command.step, command.kind}];
    for (const Command& command : report.commands) {
        const std::size_t times = command.step ? std::exchange(passes[{*command.step, command.kind}], 0) : 1;
        if (times > 0)
            rows.push_back(rowOf(report, command));
        if (times > 1)
            rows.back().what += " ×" + grouped(times);
    }
    // Beside the kernels, which they are to be compared with.
    auto at = std::ranges::find(rows.rbegin(), rows.rend(), TimingRow::Kind::Kernel, &TimingRow::kind).base();
    if (at == rows.begin())
        at = rows.end();
    std::set<std::int64_t> seen;
    for (const Result& result : report.results)
        if (result.referenceNs && seen.insert(*result.referenceNs).second) // one C reference serves several
            at = rows.insert(at, {TimingRow::Kind::Host, "reference for " + result.name, "host", result.referenceNs,
                                  "on one host core"}) +
                 1;
    return rows;
}

} // namespace clwb
