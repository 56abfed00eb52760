#include "core/authoring/step_edits.h"

#include "core/authoring/edits.h"

#include <algorithm>
#include <functional>

namespace clwb {
namespace {

/// `placeOf` gives each old index its new one, or nothing for a step that is gone.
void renumber(std::vector<StepSpec>& steps, const std::function<std::optional<std::size_t>(std::size_t)>& placeOf) {
    for (StepSpec& step : steps) {
        if (!step.after)
            continue;
        std::vector<std::string> ids;
        for (const std::string& id : *step.after) {
            const auto number = Number::fromText(id);
            if (!number || !number->isInteger() || std::ranges::count(steps, id, &StepSpec::id) > 0)
                ids.push_back(id);
            else if (const auto place = placeOf(static_cast<std::size_t>(number->integer())))
                ids.push_back(std::to_string(*place));
        }
        step.after = ids;
    }
}

void insert(Experiment& experiment, std::size_t index, StepSpec step) {
    experiment.steps.insert(experiment.steps.begin() + static_cast<std::ptrdiff_t>(index), std::move(step));
    renumber(experiment.steps, [&](std::size_t old) { return old + (old >= index ? 1 : 0); });
}

} // namespace

std::size_t insertStep(Experiment& experiment, std::size_t index, StepKind kind,
                       const std::vector<KernelSignature>& kernels) {
    std::vector<StepSpec>& steps = experiment.steps;
    if (kind == StepKind::Repeat) {
        index -= index > 0 ? 1 : 0;
        const std::size_t depth = index < steps.size() ? steps[index].depth : 0;
        for (std::size_t i = index < steps.size() ? endOfStep(steps, index) : 0; i-- > index;)
            ++steps[i].depth;
        insert(experiment, index, {.kind = kind, .target = "10", .depth = depth});
        return index;
    }
    const std::vector<std::string> buffers = bufferNames(experiment, index);
    StepSpec step{.kind = kind, .target = buffers.empty() ? "" : buffers.front()};
    if (kind == StepKind::Launch) {
        step.target = kernels.empty() ? "" : kernels.front().name;
        step.global = {findNamed(experiment.params, "N") ? "N" : "1"};
    } else if (kind == StepKind::HostEdit) {
        step.value = step.target + "[i] + 1";
    } else if (kind == StepKind::Copy) {
        step.to = buffers.empty() ? "" : buffers.back();
    } else if (hasKey(kind, "as")) {
        step.as = unusedName(experiment, nameOf(kind));
    }
    if (index > 0)
        step.depth = steps[index - 1].depth + (steps[index - 1].kind == StepKind::Repeat ? 1 : 0);
    insert(experiment, index, std::move(step));
    return index;
}

void duplicateStep(Experiment& experiment, std::size_t index) {
    StepSpec step = experiment.steps[index];
    step.id.clear();
    if (!step.as.empty())
        step.as = unusedName(experiment, step.as);
    insert(experiment, endOfStep(experiment.steps, index), std::move(step));
}

void removeStep(Experiment& experiment, std::size_t index) {
    const std::string id = experiment.steps[index].id;
    for (std::size_t i = endOfStep(experiment.steps, index); --i > index;)
        --experiment.steps[i].depth;
    experiment.steps.erase(experiment.steps.begin() + static_cast<std::ptrdiff_t>(index));
    for (StepSpec& step : experiment.steps)
        if (step.after)
            std::erase(*step.after, id);
    renumber(experiment.steps,
             [&](std::size_t old) { return old == index ? std::nullopt : std::optional(old - (old > index ? 1 : 0)); });
}

std::size_t moveStep(Experiment& experiment, std::size_t index, bool down) {
    std::vector<StepSpec>& steps = experiment.steps;
    const std::size_t end = endOfStep(steps, index), depth = steps[index].depth;
    const auto deepen = [&](int by) {
        for (std::size_t i = index; i < end; ++i)
            steps[i].depth += static_cast<std::size_t>(by);
    };
    if (down && depth > 0 && (end == steps.size() || steps[end].depth < depth)) {
        deepen(-1);
        return index;
    }
    if (down ? end == steps.size() : index == 0)
        return index;
    const StepSpec& neighbour = steps[down ? end : index - 1];
    if (!down && neighbour.depth + (neighbour.kind == StepKind::Repeat ? 1 : 0) > depth) {
        deepen(1);
        return index;
    }
    if (neighbour.kind == StepKind::Repeat)
        deepen(down ? 1 : -1);
    const std::size_t first = down ? index : index - 1, middle = down ? end : index, last = down ? end + 1 : end;
    const auto at = [&](std::size_t i) { return steps.begin() + static_cast<std::ptrdiff_t>(i); };
    std::rotate(at(first), at(middle), at(last));
    renumber(steps, [&](std::size_t old) {
        return old < first || old >= last ? old : old < middle ? old + last - middle : old - (middle - first);
    });
    return down ? index + 1 : index - 1;
}

} // namespace clwb
