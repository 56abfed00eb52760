#include "core/plan/step_walk.h"

namespace clwb {

StepWalk::StepWalk(const Plan& plan) : m_plan(plan), m_rounds(plan.cycles.size()), m_cyclesOf(plan.steps.size()) {
    for (std::size_t cycle = 0; cycle < plan.cycles.size(); ++cycle)
        for (std::size_t step = plan.cycles[cycle].begin; step < plan.cycles[cycle].end; ++step)
            m_cyclesOf[step].push_back(cycle);
    for (const PlannedStep& step : plan.steps)
        m_passes.resize(std::max(m_passes.size(), step.authored + 1));
}

void StepWalk::advance() {
    const std::size_t ended = m_here.step++;
    ++m_passes[m_plan.steps[ended].authored];
    ++m_here.position;
    m_repeated = nullptr;
    m_hasLeftCycle = false;
    for (const std::size_t index : m_cyclesOf[ended]) {
        const Cycle& cycle = m_plan.cycles[index];
        if (cycle.end != ended + 1)
            break;
        if (++m_rounds[index] < cycle.rounds) {
            m_here.step = cycle.begin;
            m_repeated = &cycle;
            break;
        }
        m_rounds[index] = 0;
        m_hasLeftCycle = true;
    }
    m_here.pass = isDone() ? 0 : m_passes[m_plan.steps[m_here.step].authored];
}

void StepWalk::setCounters(Scope& scope) const {
    for (const auto& [name, first] : m_plan.steps[m_here.step].counters) {
        std::uint64_t value = first;
        for (const std::size_t index : m_cyclesOf[m_here.step])
            if (m_plan.cycles[index].counter == name)
                value += m_rounds[index] * m_plan.cycles[index].passes;
        scope.values[name] = static_cast<std::int64_t>(value);
    }
}

std::uint64_t passesOf(const Plan& plan, std::size_t authored) {
    std::uint64_t passes = 0;
    for (const PlannedStep& step : plan.steps)
        passes += step.authored == authored ? step.times : 0;
    return passes;
}

std::uint64_t passesOfAllSteps(const Plan& plan) {
    std::uint64_t passes = 0;
    for (const PlannedStep& step : plan.steps)
        passes += step.times;
    return passes;
}

Scope scopeOf(const Plan& plan, const PlannedStep& step) {
    Scope scope = plan.scope;
    for (const auto& [name, value] : step.counters)
        scope.values[name] = static_cast<std::int64_t>(value);
    return scope;
}

Scope lastScopeOf(const Plan& plan, std::size_t step) {
    Scope scope = scopeOf(plan, plan.steps[step]);
    for (const Cycle& cycle : plan.cycles)
        if (cycle.begin <= step && step < cycle.end && !cycle.counter.empty())
            scope.values[cycle.counter] = static_cast<std::int64_t>(plan.steps[step].counters.at(cycle.counter) +
                                                                    (cycle.rounds - 1) * cycle.passes);
    return scope;
}

} // namespace clwb
