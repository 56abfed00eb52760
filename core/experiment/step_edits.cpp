#include "core/experiment/step_edits.h"

#include "core/experiment/edits.h"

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

void insertStep(Experiment& experiment, std::size_t index, StepKind kind, const std::vector<KernelSignature>& kernels) {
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
    insert(experiment, index, std::move(step));
}

void duplicateStep(Experiment& experiment, std::size_t index) {
    StepSpec step = experiment.steps[index];
    step.id.clear();
    if (!step.as.empty())
        step.as = unusedName(experiment, step.as);
    insert(experiment, index + 1, std::move(step));
}

void removeStep(Experiment& experiment, std::size_t index) {
    const std::string id = experiment.steps[index].id;
    experiment.steps.erase(experiment.steps.begin() + static_cast<std::ptrdiff_t>(index));
    for (StepSpec& step : experiment.steps)
        if (step.after)
            std::erase(*step.after, id);
    renumber(experiment.steps,
             [&](std::size_t old) { return old == index ? std::nullopt : std::optional(old - (old > index ? 1 : 0)); });
}

std::size_t moveStep(Experiment& experiment, std::size_t index, bool down) {
    const std::size_t other = down ? index + 1 : index - 1;
    if (other >= experiment.steps.size())
        return index;
    std::swap(experiment.steps[index], experiment.steps[other]);
    renumber(experiment.steps, [&](std::size_t old) { return old == index ? other : old == other ? index : old; });
    return other;
}

} // namespace clwb
