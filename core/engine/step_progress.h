#pragma once

#include "core/plan/step_walk.h"
#include "core/report/progress.h"

#include <deque>

namespace clwb {

/// Tells how far one pass over the steps has got, by the commands that have ended.
class StepProgress {
public:
    /// The pass ends at the StepVisit::position `end`, or with the last step.
    StepProgress(const Plan& plan, std::uint64_t end, std::string stage, const ProgressSink& progress);

    /// Call it before a step runs. A crash is blamed on the stage that was told last.
    void announce(const StepVisit& visit, bool hasWaits);
    void announceWait();
    /// The step's commands are among the first `commands` of the pass.
    void noteIssued(const StepVisit& visit, std::size_t commands) { m_issued.emplace_back(visit, commands); }
    void noteEnded(std::size_t commands);
    /// Whether it is time to tell of progress again.
    bool isDue() const;

private:
    void tell(const std::string& stage);

    const Plan& m_plan;
    const ProgressSink& m_progress;
    std::string m_stage;
    std::string m_toldStage;
    std::uint64_t m_total;
    std::int64_t m_toldAtNs;
    std::deque<std::pair<StepVisit, std::size_t>> m_issued; ///< and not yet ended
};

} // namespace clwb
