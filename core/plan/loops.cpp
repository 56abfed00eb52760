#include "core/plan/loops.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/model/names.h"

#include <algorithm>
#include <set>

namespace clwb {
namespace {

/// The key in which a step uses a counter so that each pass must be planned and checked by itself, if there is one.
std::optional<std::string> keyShapedBy(const std::string& counter, const StepSpec& step) {
    std::vector<std::pair<std::string, std::vector<Expr>>> keys;
    if (const auto* launch = step.as<LaunchStep>()) {
        keys = {{"global", launch->global},
                {"local", launch->local},
                {"bytes", {launch->bytes}},
                {"flops", {launch->flops}}};
        for (const auto& [name, argument] : launch->args)
            if (argument.kind == Argument::Kind::LocalBytes)
                keys.push_back({"local_bytes", {argument.text}});
    } else if (const auto* edit = step.as<HostEditStep>()) {
        keys = {{"value", {edit->value}}};
    } else if (const auto* loop = step.as<RepeatStep>()) {
        keys = {{"repeat", {loop->passes}}};
    }
    for (const auto& [key, texts] : keys)
        if (std::ranges::any_of(texts, [&](const Expr& text) { return usesName(text, counter); }))
            return key;
    return std::nullopt;
}

class Unroller {
public:
    Unroller(const Experiment& experiment, Plan& layout) : m_steps(experiment.steps), m_layout(layout) {}

    void unroll(std::size_t from, std::size_t to) {
        for (std::size_t i = from; i < to; i = endOfStep(m_steps, i)) {
            const StepSpec& step = m_steps[i];
            if (step.depth > 0 && step.result() && !step.as<SnapshotStep>())
                refuse(pointerOfStep(m_steps, i),
                       formatted("each pass would make another {}: move this step out of the loop", step.resultName()));
            if (step.as<RepeatStep>())
                unrollLoop(i);
            else
                steps.push_back({i, names, m_counters});
        }
    }

    std::vector<UnrolledStep> steps;
    std::map<std::string, std::string> names; ///< of the buffers that are swapped for now
    std::set<std::string> swapped;            ///< at any time

private:
    void unrollLoop(std::size_t index) {
        const RepeatStep& loop = *m_steps[index].as<RepeatStep>();
        const std::string at = pointerOfStep(m_steps, index);
        const std::uint64_t passes =
            m_layout.scope.size(specOfPass(m_steps[index], {index, names, m_counters}).subject(), at + "/repeat",
                                "the number of passes", 0);
        checkCounter(loop.counter, at + "/counter");
        checkSwap(loop.swap, at + "/swap");
        const std::string obstacle = whyPassesDiffer(index);
        const auto namesAtStart = names;
        std::uint64_t pass = 0;
        const auto unrollUpTo = [&](std::uint64_t end) {
            for (; pass < end; ++pass)
                unrollPass(index, pass, obstacle);
        };
        do
            unrollUpTo(std::min(pass + 1, passes));
        while (pass < passes && (names != namesAtStart || !obstacle.empty()));
        if (const std::uint64_t period = pass; period > 0 && passes / period > 2) {
            unrollUpTo(period + passes % period);
            Cycle cycle{
                .begin = steps.size(), .rounds = passes / period - 1, .passes = period, .counter = loop.counter};
            unrollUpTo(pass + period);
            cycle.end = steps.size();
            addCycle(std::move(cycle), at);
        } else {
            unrollUpTo(passes);
        }
        m_counters.erase(loop.counter);
    }

    void unrollPass(std::size_t index, std::uint64_t pass, const std::string& obstacle) {
        const RepeatStep& loop = *m_steps[index].as<RepeatStep>();
        if (!loop.counter.empty())
            m_counters[loop.counter] = pass;
        if (!obstacle.empty())
            m_obstacle = obstacle;
        unroll(index + 1, endOfStep(m_steps, index));
        if (steps.size() > limits::unrolledSteps || ++m_passes > limits::unrolledSteps * limits::loopDepth)
            refuse(Code::TooLarge, pointerOfStep(m_steps, index) + "/repeat",
                   formatted("the loops come to more than the limit of {} steps that differ{}",
                             grouped(limits::unrolledSteps),
                             m_obstacle.empty() ? ": make fewer passes, or nest fewer loops"
                                                : ", since " + m_obstacle +
                                                      ": make fewer passes, or use the counter only in a launch's "
                                                      "arguments and offset"));
        for (std::size_t pair = 0; pair < loop.swap.size(); pair += 2) {
            const std::string &a = loop.swap[pair], &b = loop.swap[pair + 1];
            swapped.insert({a, b});
            std::swap(names.try_emplace(a, a).first->second, names.try_emplace(b, b).first->second);
        }
        std::erase_if(names, [](const auto& name) { return name.first == name.second; });
    }

    /// Empty if the passes of this loop differ only in swapped names, and in values that are set at each launch.
    std::string whyPassesDiffer(std::size_t index) const {
        const std::string& counter = m_steps[index].as<RepeatStep>()->counter;
        for (std::size_t i = index + 1, end = endOfStep(m_steps, index); i < end && !counter.empty(); ++i)
            if (const auto key = keyShapedBy(counter, m_steps[i]))
                return formatted("step {} uses the counter {} in its '{}'", i, counter, *key);
        return {};
    }

    void addCycle(Cycle cycle, const std::string& at) {
        Int128 total = 0;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const Int128 times = Int128{steps[i].times} * (i < cycle.begin ? 1 : cycle.rounds);
            if ((total += times) > limits::passesOfAllSteps)
                refuse(Code::TooLarge, at + "/repeat",
                       formatted("the loops come to more than the limit of {} steps: make fewer passes",
                                 grouped(limits::passesOfAllSteps)));
            steps[i].times = static_cast<std::uint64_t>(times);
        }
        if (cycle.begin < cycle.end)
            m_layout.cycles.push_back(std::move(cycle));
    }

    void checkCounter(const std::string& counter, const std::string& at) const {
        if (counter.empty())
            return;
        checkName(counter, at);
        if (m_layout.findBuffer(counter) || m_layout.scope.values.contains(counter) || m_counters.contains(counter))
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
    Plan& m_layout;
    std::map<std::string, std::uint64_t> m_counters;
    std::string m_obstacle; ///< why the latest loop that has no cycle has none
    std::size_t m_passes = 0;
};

} // namespace

bool usesName(const Expr& text, const std::string& name) {
    return replaceNames(text, [&](const std::string& word) { return word == name ? std::string() : word; }) != text;
}

StepSpec specOfPass(const StepSpec& authored, const UnrolledStep& pass) {
    std::map<std::string, std::string> names = pass.names;
    if (!authored.as<LaunchStep>())
        for (const auto& [counter, value] : pass.counters)
            names[counter] = std::to_string(value);
    StepSpec spec = withNames(authored, names);
    if (auto* snapshot = spec.as<SnapshotStep>(); snapshot && spec.depth > 0) { // all its passes make one result
        snapshot->result = *authored.result();
        snapshot->every = authored.as<SnapshotStep>()->every;
    }
    return spec;
}

std::vector<UnrolledStep> unrollLoops(const Experiment& experiment, Plan& layout) {
    Unroller unroller(experiment, layout);
    unroller.unroll(0, experiment.steps.size());
    for (const std::string& name : unroller.swapped) {
        const std::string& holder = unroller.names.contains(name) ? unroller.names.at(name) : name;
        const std::size_t own = *layout.findBuffer(name), other = *layout.findBuffer(holder);
        layout.buffers[own].holder = other;
        const auto ownFields = layout.fieldsOf(own), otherFields = layout.fieldsOf(other);
        for (std::size_t i = 0; i < ownFields.size(); ++i)
            layout.buffers[ownFields[i]].holder = otherFields[i];
    }
    return std::move(unroller.steps);
}

} // namespace clwb
