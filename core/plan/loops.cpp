#include "core/plan/loops.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/model/names.h"

#include <algorithm>

namespace clwb {
namespace {

class Unroller {
public:
    Unroller(const Experiment& experiment, const Plan& layout) : m_steps(experiment.steps), m_layout(layout) {}

    void unroll(std::size_t from, std::size_t to) {
        for (std::size_t i = from; i < to; i = endOfStep(m_steps, i)) {
            const StepSpec& step = m_steps[i];
            if (step.depth > 0 && step.result())
                refuse(pointerOfStep(m_steps, i),
                       formatted("each pass would make another {}: move this step out of the loop", step.resultName()));
            if (step.as<RepeatStep>())
                unrollLoop(i);
            else
                steps.push_back({i, names});
        }
    }

    std::vector<UnrolledStep> steps;
    std::map<std::string, std::string> names;

private:
    void unrollLoop(std::size_t index) {
        const RepeatStep& loop = *m_steps[index].as<RepeatStep>();
        const std::string at = pointerOfStep(m_steps, index);
        const std::uint64_t passes =
            m_layout.scope.size(withNames(m_steps[index], names).subject(), at + "/repeat", "the number of passes", 0);
        checkCounter(loop.counter, at + "/counter");
        checkSwap(loop.swap, at + "/swap");
        for (std::uint64_t pass = 0; pass < passes; ++pass) {
            if (!loop.counter.empty())
                names[loop.counter] = std::to_string(pass);
            unroll(index + 1, endOfStep(m_steps, index));
            if (steps.size() > limits::unrolledSteps || ++m_passes > limits::unrolledSteps * limits::loopDepth)
                refuse(Code::TooLarge, at + "/repeat",
                       formatted("the loops come to more than the limit of {} steps: make fewer passes",
                                 grouped(limits::unrolledSteps)));
            for (std::size_t pair = 0; pair < loop.swap.size(); pair += 2) {
                const std::string &a = loop.swap[pair], &b = loop.swap[pair + 1];
                std::swap(names.try_emplace(a, a).first->second, names.try_emplace(b, b).first->second);
            }
        }
        names.erase(loop.counter);
    }

    void checkCounter(const std::string& counter, const std::string& at) const {
        if (counter.empty())
            return;
        checkName(counter, at);
        if (m_layout.findBuffer(counter) || m_layout.scope.values.contains(counter) || names.contains(counter))
            refuse(at,
                   formatted("{} already names a buffer, a param or an outer loop's counter: choose another", counter));
    }

    void checkSwap(const std::vector<std::string>& swap, const std::string& at) const {
        if (swap.size() % 2 != 0)
            refuse(at, "swap needs the names of two buffers, or of several pairs");
        for (std::size_t i = 0; i < swap.size(); ++i) {
            const PlannedBuffer &own = m_layout.buffers[m_layout.requireBuffer(swap[i], at)],
                                &other = m_layout.buffers[m_layout.requireBuffer(swap[i ^ 1], at)];
            if (std::ranges::any_of(m_layout.buffers, [&](const PlannedBuffer& buffer) {
                    return buffer.root == own.root && buffer.origin == PlannedBuffer::Origin::SubBuffer;
                }))
                refuse(at, formatted("only whole buffers without regions can be swapped, and {} is none", own.name));
            if (own.type != other.type || own.count != other.count || own.storage != other.storage ||
                own.record != other.record)
                refuse(at, formatted("{} and {} differ in type or count, so they cannot be swapped: make them agree",
                                     own.name, other.name));
        }
    }

    const std::vector<StepSpec>& m_steps;
    const Plan& m_layout;
    std::size_t m_passes = 0;
};

} // namespace

std::vector<UnrolledStep> unrollLoops(const Experiment& experiment, Plan& layout) {
    Unroller unroller(experiment, layout);
    unroller.unroll(0, experiment.steps.size());
    for (const auto& [name, holder] : unroller.names) {
        const std::size_t own = *layout.findBuffer(name), other = *layout.findBuffer(holder);
        layout.buffers[own].holder = other;
        const auto ownFields = layout.fieldsOf(own), otherFields = layout.fieldsOf(other);
        for (std::size_t i = 0; i < ownFields.size(); ++i)
            layout.buffers[ownFields[i]].holder = otherFields[i];
    }
    return std::move(unroller.steps);
}

} // namespace clwb
