#pragma once

#include "core/capture_log/log_entry.h"
#include "core/capture_log/notes.h"
#include "core/platform/child_process.h"

#include <map>

namespace clwb::capturing {

/// How a kept launch's replays compared with what the application got.
enum class ReplayOutcome {
    NotReplayed,
    Same,
    Varies,  ///< an output changes from one replay to the next
    Differs, ///< an output is the same in every replay, and not what the application got
    Failed
};
constexpr auto namesOf(ReplayOutcome) {
    return std::array{"not_replayed", "same", "varies", "differs", "failed"};
}

/// A launch that was chosen for keeping. While the application runs, it may have neither an experiment nor a reason.
struct ChosenLaunch {
    std::string experiment; ///< relative to the capture's folder
    std::string reason;     ///< why it has no experiment
    ReplayOutcome replay = ReplayOutcome::NotReplayed;
    std::vector<std::string> notes;

    bool operator==(const ChosenLaunch&) const = default;
};

/// All that an application was seen to do. It names no folder of the machine that it ran on.
struct Listing {
    std::string id;                   ///< see rememberedInvocation()
    std::vector<std::string> command; ///< for reading only, since its paths are cut to their last part
    std::optional<ProcessEnd> end;    ///< nothing while it runs
    bool layerWasLoaded = false;
    std::vector<std::string> problems; ///< why the listing is empty or incomplete

    std::vector<std::string> names; ///< of kernels and calls
    std::vector<QueueNote> queues;
    std::vector<BuildNote> builds;  ///< those that failed or have a log
    std::vector<LogEntry> launches; ///< by their numbers, which have a gap where a process was killed in a call
    std::vector<LogEntry> transfers;
    std::vector<LogEntry> failedCalls;
    std::map<std::uint32_t, ChosenLaunch> chosen; ///< by launch number

    /// The index of this name, which is added if it is new.
    std::uint32_t indexOfName(const std::string& name);

private:
    std::map<std::string, std::uint32_t> m_nameIndices;
};

struct KernelTotal {
    std::uint32_t name = 0; ///< index into Listing::names
    std::uint64_t launches = 0;
    std::uint64_t timedLaunches = 0;
    std::int64_t totalNs = 0;
};

/// The longest total first.
std::vector<KernelTotal> kernelTotalsOf(const Listing& listing);

/// "20,002 launches of 2 kernels, 4 transfers and 1 failed call; 2 launches are kept"
std::string countsText(const Listing& listing);

/// If the application was ended by a signal while launches were under way: which was the first, and how to keep it.
std::optional<std::string> interruptionText(const Listing& listing);

} // namespace clwb::capturing
