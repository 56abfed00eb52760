#include "core/plan/schedule.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/plan/step_walk.h"
#include "core/plan/unnamed_bytes.h"

#include <algorithm>
#include <bitset>

namespace clwb {
namespace {

using StepSet = std::bitset<limits::unrolledSteps + limits::steps>;

bool borrowsHostArray(const PlannedBuffer& buffer) {
    return buffer.flags.pointer == HostPointer::Use;
}

bool covers(const PlannedBuffer& outer, const PlannedBuffer& inner) {
    return outer.root == inner.root && outer.firstElement <= inner.firstElement &&
           outer.firstElement + outer.count >= inner.firstElement + inner.count;
}

class Scheduler {
public:
    Scheduler(const Plan& plan, const std::vector<bool>& outOfOrder) : m_plan(plan), m_outOfOrder(outOfOrder) {}

    void add(const std::vector<KernelSignature>& kernels) {
        const PlannedStep& step = m_plan.steps[m_schedule.steps.size()];
        ScheduledStep scheduled{.accesses = step.accesses};
        if (step.launch()) {
            scheduled.arguments = bindArguments(m_plan, step, kernels);
            for (const BoundArgument& argument : scheduled.arguments)
                if (argument.buffer)
                    scheduled.accesses.push_back({*argument.buffer, false, argument.writes});
            warnOfOverlap(step, scheduled.accesses);
            if (step.times > 1)
                checkLastPass(step, scheduled.arguments);
        }
        for (const BoundArgument& argument : scheduled.arguments)
            if (argument.buffer && !argument.parameter.writable &&
                m_plan.buffers[*argument.buffer].flags.kernel == KernelAccess::WriteOnly)
                warn(Code::IllegalFlags, m_plan.buffers[*argument.buffer].pointer + "/flags",
                     formatted("{} is WRITE_ONLY, and {} can only read it, which OpenCL leaves undefined: make it "
                               "READ_ONLY or READ_WRITE",
                               m_plan.buffers[*argument.buffer].name, step.spec.subject()));
        order(step, scheduled);
        trackUndefined(step, scheduled);
        m_schedule.steps.push_back(std::move(scheduled));
    }

    Schedule finish() {
        warnOfDirectEdits();
        for (const std::string& loop : m_plan.idleLoops)
            warn(Code::InvalidExperiment, loop + "/repeat",
                 "no step of this loop runs, so the verdict says nothing about them: give it at least one pass");
        std::ranges::copy(warningsOfUnnamedBytes(m_plan), std::back_inserter(m_schedule.warnings));
        for (std::size_t buffer = 0; buffer < m_plan.buffers.size(); ++buffer)
            m_schedule.undefinedAtEnd.push_back(isUndefined({buffer}));
        return std::move(m_schedule);
    }

private:
    const PlannedBuffer& bufferOf(const Access& access) const { return m_plan.buffers[access.buffer]; }

    void warn(Code code, const std::string& pointer, std::string message) {
        const Diagnostic warning{Severity::Warning, code, std::move(message), pointer};
        if (std::ranges::count(m_schedule.warnings, warning) == 0) // every pass of a loop would repeat it
            m_schedule.warnings.push_back(warning);
    }

    /// A counter that outgrows its parameter is refused now, and not late in a long run.
    void checkLastPass(const PlannedStep& step, std::vector<BoundArgument> arguments) const {
        const Scope scope = lastScopeOf(m_plan, m_schedule.steps.size());
        for (BoundArgument& argument : arguments)
            recountArgument(argument, step, scope);
        std::vector<std::uint64_t> offset = step.offset;
        recountOffset(offset, step, scope);
    }

    bool conflict(const Access& a, const Access& b) const {
        return (a.writes || b.writes) && overlap(bufferOf(a), bufferOf(b)) &&
               (a.onHost == b.onHost || borrowsHostArray(bufferOf(a)));
    }

    const Access* firstConflict(const std::vector<Access>& own, const std::vector<Access>& others) const {
        for (const Access& a : own)
            for (const Access& b : others)
                if (conflict(a, b))
                    return &a;
        return nullptr;
    }

    /// The memory object behind a name.
    std::size_t handleOf(std::size_t buffer) const {
        while (m_plan.buffers[buffer].origin == PlannedBuffer::Origin::Alias)
            buffer = m_plan.buffers[buffer].source;
        return buffer;
    }

    void warnOfOverlap(const PlannedStep& step, const std::vector<Access>& accesses) {
        for (auto a = accesses.begin(); a != accesses.end(); ++a)
            for (auto b = a + 1; b != accesses.end(); ++b)
                if (handleOf(a->buffer) != handleOf(b->buffer) && conflict(*a, *b) &&
                    bufferOf(*a).svm == Svm::None) // pointers into shared virtual memory may overlap
                    warn(Code::OverlappingSubBuffers, step.pointer,
                         formatted("{} and {} overlap and {} may write one of them, which OpenCL leaves undefined: "
                                   "use regions that do not overlap",
                                   bufferOf(*a).name, bufferOf(*b).name, step.label));
    }

    void order(const PlannedStep& step, ScheduledStep& scheduled) {
        const std::size_t index = m_schedule.steps.size();
        StepSet before = m_doneOnHost;
        const bool alwaysRuns = step.every <= 1; // nothing may be ordered through a step that most passes leave out
        const auto follow = [&](std::size_t earlier) { (before |= m_before[earlier]).set(earlier); };
        if (step.after) {
            for (const std::size_t earlier : *step.after) {
                if (m_plan.steps[earlier].every > 1) // in a pass that leaves it out, its own waits stand for it
                    std::ranges::copy(m_schedule.steps[earlier].waits, std::back_inserter(scheduled.waits));
                scheduled.waits.push_back(earlier);
            }
            std::ranges::for_each(scheduled.waits, follow);
        } else {
            // Latest first, so that a wait which another one implies is left out.
            for (std::size_t earlier = index; earlier-- > 0;) {
                if (!before[earlier] && firstConflict(scheduled.accesses, m_schedule.steps[earlier].accesses)) {
                    scheduled.waits.insert(scheduled.waits.begin(), earlier);
                    follow(earlier);
                }
            }
        }
        if (step.usesQueue && !m_outOfOrder[step.spec.queue]) {
            if (const auto last = m_lastOnQueue.find(step.spec.queue); last != m_lastOnQueue.end())
                follow(last->second);
            if (alwaysRuns)
                m_lastOnQueue[step.spec.queue] = index;
            before |= m_sometimesOnQueue[step.spec.queue];
            m_sometimesOnQueue[step.spec.queue].set(index, !alwaysRuns);
        }
        if (step.after)
            warnOfHazard(step, scheduled, before);
        m_before.push_back(alwaysRuns ? before : StepSet());
        if (step.via == Via::Host || step.via == Via::Map)
            (m_doneOnHost |= m_before.back()).set(index, step.blocksHost);
    }

    void warnOfHazard(const PlannedStep& step, const ScheduledStep& scheduled, const StepSet& before) {
        for (std::size_t earlier = m_schedule.steps.size(); earlier-- > 0;) {
            const Access* access = firstConflict(scheduled.accesses, m_schedule.steps[earlier].accesses);
            if (before[earlier] || !access)
                continue;
            warn(Code::UnorderedSteps, step.pointer + "/after",
                 formatted("{} {} {} without waiting for {}, so they race and the result is luck: add that step to "
                           "'after', or remove 'after'",
                           step.label, access->writes ? "writes" : "reads", bufferOf(*access).name,
                           m_plan.steps[earlier].label));
            return;
        }
    }

    bool isUndefined(const Access& access) const {
        return std::ranges::any_of(m_undefined, [&](const Access& other) {
            return other.onHost == access.onHost && overlap(bufferOf(other), bufferOf(access));
        });
    }

    /// A direct edit of a borrowed array leaves the device's view undefined, and all that is computed from it.
    void trackUndefined(const PlannedStep& step, ScheduledStep& scheduled) {
        const bool overwrites = step.overwrites;
        for (const Access& access : scheduled.accesses)
            if (!(access.writes && overwrites) && isUndefined(access))
                scheduled.undefined = true;
        for (const Access& access : scheduled.accesses) {
            if (access.writes && scheduled.undefined)
                m_undefined.push_back(access);
            else if (access.writes && overwrites)
                std::erase_if(m_undefined, [&](const Access& other) {
                    return other.onHost == access.onHost && covers(bufferOf(access), bufferOf(other));
                });
        }
        if (step.spec.as<HostEditStep>() && step.via == Via::Host && borrowsHostArray(m_plan.buffers[step.buffer])) {
            m_undefined.push_back({step.buffer});
            m_directEdits.push_back(m_schedule.steps.size());
        }
    }

    /// Warns of the direct edits that were not followed by an upload before the device's view was used.
    void warnOfDirectEdits() {
        for (const std::size_t index : m_directEdits) {
            const PlannedStep& step = m_plan.steps[index];
            const bool seen =
                std::any_of(m_schedule.steps.begin() + static_cast<std::ptrdiff_t>(index), m_schedule.steps.end(),
                            [](const ScheduledStep& later) { return later.undefined; });
            if (seen || isUndefined({step.buffer}))
                warn(Code::UndefinedHostEdit, step.pointer,
                     formatted("{} is USE_HOST_PTR and was edited directly. A device may keep its own copy, so what it "
                               "sees is undefined, and is shown but not judged: edit via map, or upload afterwards",
                               step.spec.subject()));
        }
    }

    const Plan& m_plan;
    const std::vector<bool>& m_outOfOrder;
    Schedule m_schedule;
    std::vector<StepSet> m_before; ///< for each step, those that have surely ended when it starts
    StepSet m_doneOnHost;
    std::map<std::size_t, std::size_t> m_lastOnQueue;
    std::map<std::size_t, StepSet> m_sometimesOnQueue; ///< the steps of each in-order queue that do not always run
    std::vector<Access> m_undefined;
    std::vector<std::size_t> m_directEdits;
};

} // namespace

bool Schedule::writes(const Plan& plan, std::size_t buffer, bool onHost) const {
    for (const ScheduledStep& step : steps)
        for (const Access& access : step.accesses)
            if (access.writes && access.onHost == onHost && overlap(plan.buffers[access.buffer], plan.buffers[buffer]))
                return true;
    return false;
}

Schedule makeSchedule(const Plan& plan, const std::vector<KernelSignature>& kernels,
                      const std::vector<bool>& outOfOrder) {
    Scheduler scheduler(plan, outOfOrder);
    for (std::size_t i = 0; i < plan.steps.size(); ++i)
        scheduler.add(kernels);
    return scheduler.finish();
}

} // namespace clwb
