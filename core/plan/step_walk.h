#pragma once

#include "core/plan/plan.h"

namespace clwb {

/// One pass of one step, among all that a run makes.
struct StepVisit {
    std::size_t step = 0;       ///< an index into Plan::steps
    std::uint64_t position = 0; ///< how many passes of any step come before it
    std::uint64_t pass = 0;     ///< how many passes of the same authored step come before it
};

/// Goes through a plan's steps in the order that they run, round each cycle as often as it says.
class StepWalk {
public:
    explicit StepWalk(const Plan& plan);

    bool isDone() const { return m_here.step == m_plan.steps.size(); }
    const StepVisit& here() const { return m_here; }
    void advance();

    /// The cycle whose start the latest advance() went back to, or null.
    const Cycle* repeatedCycle() const { return m_repeated; }
    /// Whether the latest advance() went past the end of a cycle's last round.
    bool hasLeftCycle() const { return m_hasLeftCycle; }
    /// Sets the counters of the loops around this step.
    void setCounters(Scope& scope) const;

private:
    const Plan& m_plan;
    StepVisit m_here;
    std::vector<std::uint64_t> m_rounds;              ///< that each cycle has finished
    std::vector<std::vector<std::size_t>> m_cyclesOf; ///< for each step, those that hold it, the innermost first
    std::vector<std::uint64_t> m_passes;              ///< that each authored step has finished
    const Cycle* m_repeated = nullptr;
    bool m_hasLeftCycle = false;
};

/// How often one of the experiment's steps runs.
std::uint64_t passesOf(const Plan& plan, std::size_t authored);
/// How many passes all steps make together.
std::uint64_t passesOfAllSteps(const Plan& plan);
/// The params, and the counters as they are when a step first runs, or else when it last runs.
Scope scopeOf(const Plan& plan, const PlannedStep& step);
Scope lastScopeOf(const Plan& plan, std::size_t step);

} // namespace clwb
