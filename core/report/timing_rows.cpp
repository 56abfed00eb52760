#include "core/report/timing_rows.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/report/verdict.h"

#include <algorithm>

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
    for (const Command& command : report.commands)
        rows.push_back(rowOf(report, command));
    // Beside the kernels, which they are to be compared with.
    auto at = std::ranges::find(rows.rbegin(), rows.rend(), TimingRow::Kind::Kernel, &TimingRow::kind).base();
    if (at == rows.begin())
        at = rows.end();
    for (const Result& result : report.results)
        if (result.referenceNs)
            at = rows.insert(at, {TimingRow::Kind::Host, "reference for " + result.name, "host", result.referenceNs,
                                  "on one host core"}) +
                 1;
    return rows;
}

} // namespace clwb
