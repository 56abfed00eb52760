#include "core/engine/step_progress.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/engine/command_recorder.h"

namespace clwb {

StepProgress::StepProgress(const Plan& plan, std::uint64_t end, std::string stage, const ProgressSink& progress)
    : m_plan(plan), m_progress(progress), m_stage(std::move(stage)), m_total(std::min(end, passesOfAllSteps(plan))),
      m_toldAtNs(nowNs()) {}

void StepProgress::tell(const std::string& stage) {
    if (stage != m_toldStage)
        m_progress({m_toldStage = stage});
}

void StepProgress::announce(const StepVisit& visit, bool hasWaits) {
    const PlannedStep& step = m_plan.steps[visit.step];
    constexpr std::uint64_t toldPasses = 1000; // each change of stage is a message
    if (step.value && !hasWaits && visit.pass < toldPasses)
        tell("computing " + step.value.what);
    else
        tell(m_stage);
}

void StepProgress::announceWait() {
    tell(m_stage);
}

bool StepProgress::isDue() const {
    constexpr std::int64_t intervalNs = 50'000'000;
    return nowNs() - m_toldAtNs >= intervalNs;
}

void StepProgress::noteEnded(std::size_t commands) {
    std::optional<StepVisit> ended;
    for (; !m_issued.empty() && m_issued.front().second <= commands; m_issued.pop_front())
        ended = m_issued.front().first;
    if (!ended || !isDue())
        return;
    m_toldAtNs = nowNs();
    Progress progress{m_toldStage = m_stage, static_cast<double>(ended->position + 1) / static_cast<double>(m_total)};
    if (const PlannedStep& step = m_plan.steps[ended->step]; step.spec.depth > 0)
        progress.pass = formatted("pass {} of {}", grouped(ended->pass + 1), grouped(passesOf(m_plan, step.authored)));
    m_progress(progress);
}

} // namespace clwb
