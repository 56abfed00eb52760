#include "core/report/timeline.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/base/wording.h"
#include "core/report/verdict.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace clwb {
namespace {

std::string timeText(std::int64_t nanoseconds) {
    return durationText(static_cast<double>(nanoseconds));
}

Span spanOf(const Command& command, std::size_t index) {
    const std::int64_t end = command.endedNs().value_or(command.callEndNs);
    const std::int64_t start = command.laterPasses > 0 ? command.startNs.value_or(std::min(command.callStartNs, end))
                                                       : end - command.durationNs().value_or(0);
    const std::int64_t queued = std::min(command.queuedNs.value_or(command.callStartNs), start);
    return {index,
            command.queue ? *command.queue + 1 : 0,
            0,
            queued,
            std::clamp(command.submitNs.value_or(start), queued, start),
            start,
            end};
}

/// Puts each span in the first row that is free from the time `from` on. Returns the number of rows.
std::size_t pack(std::vector<Span>& spans, std::size_t lane, std::int64_t Span::*from) {
    std::vector<Span*> own;
    for (Span& span : spans)
        if (span.lane == lane)
            own.push_back(&span);
    std::ranges::stable_sort(own, {}, from);
    std::vector<std::int64_t> freeAt;
    for (Span* span : own) {
        span->row = static_cast<std::size_t>(
            std::ranges::find_if(freeAt, [&](std::int64_t time) { return time <= span->*from; }) - freeAt.begin());
        freeAt.resize(std::max(freeAt.size(), span->row + 1));
        freeAt[span->row] = span->endNs;
    }
    return std::max<std::size_t>(1, freeAt.size());
}

Lane laneOf(const Report& report, std::size_t index) {
    const QueueReport& queue = report.queues[index];
    const auto first = std::ranges::find(report.commands, std::optional(index), &Command::queue);
    std::string title = formatted("queue {}", index);
    if (report.devices.size() > 1)
        title += formatted(", device {}", queue.device);
    return {title + (queue.outOfOrder ? ", out of order" : ""), first == report.commands.end() ? "unused"
                                                                : first->clock == Clock::Wall  ? "wall clock"
                                                                : queue.clockErrorNs
                                                                    ? "clock ±" + timeText(*queue.clockErrorNs)
                                                                    : "clock not aligned"};
}

std::vector<std::pair<std::int64_t, std::int64_t>> overlapsOf(const Report& report, const std::vector<Span>& spans) {
    std::vector<std::pair<std::int64_t, int>> edges;
    for (const Span& span : spans) {
        // Wall-clock times count waiting as running, and so would show overlap where there is none.
        if (span.lane > 0 && report.commands[span.command].laterPasses == 0 &&
            report.commands[span.command].clock == Clock::Device &&
            (report.devices.size() == 1 || report.queues[span.lane - 1].clockErrorNs))
            edges.insert(edges.end(), {{span.startNs, 1}, {span.endNs, -1}});
    }
    std::ranges::sort(edges);
    std::vector<std::pair<std::int64_t, std::int64_t>> overlaps;
    int running = 0;
    for (const auto& [time, change] : edges) {
        running += change;
        if (change > 0 && running == 2)
            overlaps.emplace_back(time, time);
        else if (change < 0 && running == 1 && !overlaps.empty())
            overlaps.back().second = time;
    }
    return overlaps;
}

} // namespace

Timeline timelineOf(const Report& report) {
    constexpr std::size_t mostRows = 4;
    Timeline timeline{.lanes = {{"host"}}};
    for (std::size_t i = 0; i < report.queues.size(); ++i)
        timeline.lanes.push_back(laneOf(report, i));
    for (const Command& command : report.commands)
        timeline.spans.push_back(spanOf(command, timeline.spans.size()));
    for (std::size_t lane = 0; lane < timeline.lanes.size(); ++lane)
        if ((timeline.lanes[lane].rows = pack(timeline.spans, lane, &Span::queuedNs)) > mostRows)
            timeline.lanes[lane].rows = pack(timeline.spans, lane, &Span::startNs);
    timeline.overlaps = overlapsOf(report, timeline.spans);
    timeline.hasLaterPasses = std::ranges::any_of(report.commands, &Command::laterPasses);
    return timeline;
}

std::string Timeline::overlapText() const {
    std::int64_t total = 0;
    for (const auto& [from, to] : overlaps)
        total += to - from;
    const std::string scope = hasLaterPasses ? " in the passes that are drawn one by one" : "";
    if (total > 0)
        return "Commands overlap for " + timeText(total) + scope;
    return std::ranges::count(lanes, "wall clock", &Lane::clock) > 0 ? "Only profiled queues can show overlap"
                                                                     : "No commands overlap" + scope;
}

std::string spanText(const Report& report, const Span& span) {
    const Command& command = report.commands[span.command];
    const auto running = static_cast<double>(span.endNs - span.startNs);
    if (command.laterPasses > 0)
        return formatted("{} (step {})\nthe later passes, which are not drawn one by one\nspread over {}, from {}{}",
                         commandText(command), command.step.value_or(0), durationText(running), timeText(span.startNs),
                         command.busyNs ? "\nran for " + timeText(*command.busyNs) + " in all" : "");
    std::vector<std::string> lines{commandText(command) + (command.step ? formatted(" (step {})", *command.step) : ""),
                                   formatted("ran for {}{}, from {}", durationText(running),
                                             command.clock == Clock::Wall ? " by the wall clock" : "",
                                             timeText(span.startNs))};
    if (command.queue && command.clock == Clock::Device)
        lines.push_back(formatted("queued for {}, then submitted for {}", timeText(span.submitNs - span.queuedNs),
                                  timeText(span.startNs - span.submitNs)));
    if (command.bytes)
        lines.push_back(bytesText(*command.bytes) + (command.movesItsBytes() && running > 0
                                                         ? ", " + rateText(static_cast<double>(*command.bytes), running)
                                                         : ""));
    for (const std::size_t wait : command.waits)
        lines.push_back("waited for " + commandText(report.commands[wait]));
    return joined(lines, "\n");
}

std::string chromeTrace(const Report& report) {
    const Timeline timeline = timelineOf(report);
    const auto micro = [](std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; };
    const auto threadOf = [](const Span& span) { return span.lane * 1000 + span.row + 1; };
    Json events = Json::array();
    for (std::size_t lane = 0; lane < timeline.lanes.size(); ++lane)
        for (std::size_t row = 0; row < timeline.lanes[lane].rows; ++row)
            events.push_back({{"ph", "M"},
                              {"name", "thread_name"},
                              {"pid", 1},
                              {"tid", threadOf({.lane = lane, .row = row})},
                              {"args",
                               {{"name", timeline.lanes[lane].title +
                                             (lane == 0 ? "" : " (" + timeline.lanes[lane].clock + ")")}}}});
    std::size_t flows = 0;
    for (const Span& span : timeline.spans) {
        const Command& command = report.commands[span.command];
        Json details{{"queued_us", micro(span.queuedNs)}, {"submit_us", micro(span.submitNs)}};
        if (command.bytes)
            details["bytes"] = *command.bytes;
        if (command.busyNs)
            details["busy_us"] = micro(*command.busyNs);
        events.push_back({{"ph", "X"},
                          {"name", commandText(command)},
                          {"cat", nameOf(command.kind)},
                          {"pid", 1},
                          {"tid", threadOf(span)},
                          {"ts", micro(span.startNs)},
                          {"dur", micro(span.endNs - span.startNs)},
                          {"args", details}});
        for (const std::size_t wait : command.waits) {
            ++flows;
            for (const auto& [phase, end] : {std::pair("s", timeline.spans[wait]), {"f", span}})
                events.push_back({{"ph", phase},
                                  {"bp", "e"},
                                  {"name", "wait"},
                                  {"cat", "wait"},
                                  {"id", flows},
                                  {"pid", 1},
                                  {"tid", threadOf(end)},
                                  {"ts", micro(end.startNs)}});
        }
    }
    return jsonText({{"displayTimeUnit", "ns"}, {"traceEvents", events}});
}

} // namespace clwb
