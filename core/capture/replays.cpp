#include "core/capture/replays.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/capture/machine_paths.h"
#include "core/report/verdict.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

// An order of atomic operations may come out the same in half of all runs, so a quick launch gets many replays.
constexpr std::size_t fewestReplays = 3, mostReplays = 24;
constexpr std::chrono::seconds timeForMoreReplays{2};

/// What the replays made of one buffer.
struct OutputHistory {
    std::size_t differingReplays = 0;
    bool hasVaried = false;
};

Job comparingExactly(Job job) {
    job.samples = 1;
    for (BufferSpec& buffer : job.experiment.buffers)
        if (buffer.expect.kind != Values::Kind::None)
            buffer.tolerance = {.abs = 0, .rel = 0};
    return job;
}

void addReplay(std::map<std::string, OutputHistory>& outputs, const Report& report, bool isFirst) {
    std::set<std::string> differing;
    for (const Result& result : report.results) {
        const std::string buffer = result.name.substr(0, result.name.find('.'));
        if (result.mismatches > 0)
            differing.insert(buffer);
        outputs[buffer].hasVaried |= !isFirst && result.changed.value_or(0) > 0;
    }
    for (const std::string& buffer : differing)
        ++outputs[buffer].differingReplays;
}

} // namespace

void replayLaunch(Client& client, Job& job, const std::set<std::string>& unchanged, const CallOptions& calls,
                  ChosenLaunch& chosen) {
    using Clock = std::chrono::steady_clock;
    const Job exact = comparingExactly(job);
    std::map<std::string, OutputHistory> outputs;
    std::size_t replays = 0;
    chosen.replay = ReplayOutcome::Same;
    for (Clock::time_point deadline; replays < fewestReplays || (replays < mostReplays && Clock::now() < deadline);) {
        const Report report =
            calls.stop.stop_requested() ? Report{Status::Cancelled} : client.runToVerdict(exact, calls);
        if (report.status < Status::Mismatch) {
            const Verdict verdict = verdictOf(report);
            chosen.replay = report.status == Status::Cancelled ? ReplayOutcome::NotReplayed : ReplayOutcome::Failed;
            chosen.notes.push_back(
                report.status == Status::Cancelled
                    ? "Its replays were cut short, so it is not known whether the outputs repeat."
                    : formatted("A replay ended as {}, so it is not known whether the outputs repeat: {}.",
                                inQuotes(lowered(verdict.headline)), withoutFolders(verdict.detail)));
            break;
        }
        addReplay(outputs, report, replays == 0);
        if (++replays == 1)
            deadline = Clock::now() + timeForMoreReplays;
    }
    for (BufferSpec& buffer : job.experiment.buffers) {
        const auto [differing, hasVaried] = outputs[buffer.name];
        if (differing == 0)
            continue;
        const bool varies = hasVaried || differing < replays;
        chosen.replay = std::max(chosen.replay, varies ? ReplayOutcome::Varies : ReplayOutcome::Differs);
        chosen.notes.push_back(formatted(
            "{} {}, so it is shown and not expected.{} What the application got is in {}.", buffer.name,
            varies ? formatted("varies from run to run ({} of {} differed from the application's)", differing,
                               counted(replays, "replay"))
                   : formatted("was the same in {} and not what the application got", counted(replays, "replay")),
            varies ? ""
                   : " The kernel may read past a buffer's end, unwritten local memory or a variable of its program, "
                     "or the bits of a NaN argument.",
            buffer.expect.file));
        buffer.expect = {};
    }
    const auto isExpectedOutput = [&](const BufferSpec& buffer) {
        return buffer.expect.kind != Values::Kind::None && !unchanged.contains(buffer.name);
    };
    const bool hasLostAny =
        std::ranges::any_of(outputs, [](const auto& output) { return output.second.differingReplays > 0; });
    if (chosen.replay == ReplayOutcome::Differs ||
        (hasLostAny && std::ranges::none_of(job.experiment.buffers, isExpectedOutput))) {
        for (BufferSpec& buffer : job.experiment.buffers)
            buffer.expect = {};
        chosen.notes.emplace_back("Nothing is expected, since a match of the other buffers would prove nothing.");
    }
}

} // namespace clwb::capturing
