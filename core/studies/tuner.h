#pragma once

#include "core/studies/point_runner.h"
#include "core/studies/sweeps.h"

namespace clwb {

struct TuneEffort {
    /// How long to search. By default, a large grid gets a minute and a small one is tried whole.
    std::optional<std::chrono::duration<double>> budget;
    /// How many points to compile at once. By default up to four, if that saves more time than starting runners takes.
    std::optional<std::size_t> jobs;
    /// They try points beside the client's own runner. One that has no device of its model is left out, with a warning.
    std::vector<OtherRunner> others;
    bool startsAfresh = false; ///< forget the points of an unfinished sweep
};

/// It tells `onUpdate` of its progress, from one thread at a time, and keeps what it has found when it is stopped. The
/// options' timeout is that of one run; without one, the limit follows from how long the untuned experiment took.
Tuning tune(Client& client, Job job, const TuneEffort& effort, const CallOptions& options,
            const OnUpdate<Tuning>& onUpdate);

} // namespace clwb
