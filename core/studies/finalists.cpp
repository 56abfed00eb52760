#include "core/studies/finalists.h"

#include <algorithm>

namespace clwb {
namespace {

class Finals {
public:
    Finals(Tuning& tuning, PointRunner& runner, const CallOptions& options, const OnUpdate<Tuning>& onUpdate)
        : m_tuning(tuning), m_runner(runner), m_options(options), m_onUpdate(onUpdate) {}

    void run() {
        constexpr int mostHeatsWithWinner = 3;
        for (TunePoint& point : m_tuning.points)
            point.isConfirmed = false;
        // It ends, since each later heat confirms its leader or shows it to be wrong.
        for (int heat = 0; m_tuning.best(); ++heat) {
            const std::vector<TunePoint*> entrants = contenders();
            TunePoint& leader = m_tuning.points[m_tuning.ranking().front()];
            if (!leader.isConfirmed || (entrants.size() > 1 && heat < mostHeatsWithWinner))
                race(entrants);
            else if (passesOrdinaryRun(leader))
                return;
        }
    }

private:
    /// The leader, and the fastest unconfirmed points: at first those near it, and later those that seem clearly
    /// faster.
    std::vector<TunePoint*> contenders() const {
        constexpr std::size_t most = 3;
        std::vector<TunePoint*> found;
        for (const std::size_t index : m_tuning.ranking()) {
            TunePoint& point = m_tuning.points[index];
            if (!point.run.counts() || found.size() == most)
                break;
            if (found.empty() || (!point.isConfirmed && isWithinReach(*point.run.time, *found.front())))
                found.push_back(&point);
        }
        return found;
    }

    static bool isWithinReach(const KernelTime& time, const TunePoint& leader) {
        const KernelTime& best = *leader.run.time;
        return leader.isConfirmed ? time.medianNs < std::min(0.97 * best.medianNs, best.medianNs - 2 * best.deviationNs)
                                  : time.medianNs < 1.25 * best.medianNs;
    }

    void showStage(std::string stage) {
        m_tuning.stage = std::move(stage);
        m_tuning.fraction = 1 - (1 - std::max(0.9, m_tuning.fraction)) * 0.85;
        m_onUpdate(m_tuning);
    }

    /// The order is A, B, C, C, B, A, so that a steady drift of the machine's speed favours none.
    void race(const std::vector<TunePoint*>& contenders) {
        const auto untunedRow = std::ranges::find(m_tuning.points, true, &TunePoint::isUntuned);
        TunePoint untunedAlone{.run = m_tuning.untuned};
        TunePoint& untuned = untunedRow == m_tuning.points.end() ? untunedAlone : *untunedRow;
        std::vector<TunePoint*> order = contenders;
        if (std::ranges::count(order, &untuned) == 0 && exitCodeOf(untuned.run.status) == 0)
            order.push_back(&untuned);
        const std::vector<TunePoint*> outward = order;
        order.insert(order.end(), outward.rbegin(), outward.rend());
        std::map<const TunePoint*, std::vector<KernelTime>> times;
        for (TunePoint* point : order) {
            if (times.contains(point) && !point->run.counts())
                continue;
            // A slow kernel gets its samples from two brief timings.
            constexpr double slowNs = 5e6;
            showStage((point->values.empty() ? "the untuned experiment" : valuesText(point->values)) + " again");
            const bool isSlow = point->run.time && point->run.time->medianNs > slowNs;
            replaceRun(*point, m_runner.measure(point->values,
                                                isSlow ? PointRunner::Way::Brief : PointRunner::Way::Full, m_options));
            std::vector<KernelTime>& own = times[point];
            if (point->run.counts()) {
                own.push_back(*point->run.time);
                point->run.time = combinedTime(own);
            }
        }
        for (TunePoint* point : contenders)
            point->isConfirmed = point->run.counts();
        const double untunedDriverNs = &untuned == &untunedAlone ? untuned.run.driverNs : m_tuning.untuned.driverNs;
        m_tuning.untuned = untuned.run;
        m_tuning.untuned.driverNs = untunedDriverNs;
    }

    void replaceRun(TunePoint& point, const Report& report) const {
        const double earlierNs = point.run.driverNs;
        point.run = RunSummary::of(report);
        point.run.driverNs += earlierNs;
        point.wasDropped = false;
        point.isConfirmed = point.isConfirmed && point.run.counts();
        point.device = m_runner.deviceName();
    }

    bool passesOrdinaryRun(TunePoint& point) {
        showStage(valuesText(point.values) + ", in an ordinary run");
        const Report report = m_runner.measure(point.values, PointRunner::Way::Ordinary, m_options);
        if (report.status == Status::Passed)
            point.run.driverNs += RunSummary::of(report).driverNs;
        else
            replaceRun(point, report);
        return report.status == Status::Passed;
    }

    Tuning& m_tuning;
    PointRunner& m_runner;
    const CallOptions& m_options;
    const OnUpdate<Tuning>& m_onUpdate;
};

} // namespace

void confirmFastestPoints(Tuning& tuning, PointRunner& runner, const CallOptions& options,
                          const OnUpdate<Tuning>& onUpdate) {
    Finals(tuning, runner, options, onUpdate).run();
}

} // namespace clwb
