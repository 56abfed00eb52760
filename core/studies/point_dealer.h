#pragma once

#include "core/studies/sweeps.h"
#include "core/studies/tune_journal.h"
#include "core/studies/tune_search.h"

#include <condition_variable>
#include <mutex>

namespace clwb {

/// Hands a sweep's points to the runners, and puts their results into the Tuning and the journal. Any thread may call
/// it. All that it is given must outlive it.
class PointDealer {
public:
    using Seconds = std::chrono::duration<double>;

    /// It begins with those points of the journal that the space has. `untuned` is the experiment as it is.
    PointDealer(Tuning& tuning, const TuneSpace& space, const TuneJournal& journal, const Experiment& untuned,
                std::optional<Seconds> budget, const OnUpdate<Tuning>& onUpdate);

    /// Up to `most` points, for each of which the caller must call record() or giveBack(). While there are none, it
    /// waits for those that others hold, since they may come back. Empty once the search is over.
    std::vector<TuneIndices> take(std::size_t most, const std::stop_token& stop);
    void record(const TuneIndices& indices, TunePoint point);
    /// For a point that was not tried, because the time is up or its runner is lost. Only the second kind is dealt
    /// again.
    void giveBack(const TuneIndices& indices, bool isLost);

    void announce(std::string stage);
    void warn(Code code, std::string message);

    bool isInTime();
    /// From 0 to 1.
    double fractionDone();
    std::optional<double> bestNs();
    /// Whether every point that the search can find has been tried.
    bool isExhausted();

private:
    void add(const TuneIndices& indices, TunePoint point);
    Seconds elapsed() const;

    Tuning& m_tuning;
    const TuneSpace& m_space;
    const TuneJournal& m_journal;
    const Experiment& m_untuned;
    const OnUpdate<Tuning>& m_onUpdate;
    TuneSearch m_search;
    Seconds m_budget;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::chrono::steady_clock::time_point m_lastUpdate;
    double m_earlierSeconds = 0; ///< of the sweeps that the journal's points come from

    std::recursive_mutex m_mutex;
    std::condition_variable_any m_changed;
    std::vector<TuneIndices> m_lost;
    std::size_t m_held = 0;
    std::size_t m_measured = 0;
    bool m_hasRunOut = false;
    bool m_hasSkipped = false;
    std::optional<double> m_bestNs;
};

} // namespace clwb
