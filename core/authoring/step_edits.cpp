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

/// A step of the same kind as `kind`, filled in to be as near to valid at `index` as it can be.
StepAction startingAction(const StepAction& kind, const Experiment& experiment, std::size_t index,
                          const std::vector<KernelSignature>& kernels) {
    const std::vector<std::string> buffers = bufferNames(experiment, index);
    const std::string first = buffers.empty() ? "" : buffers.front(), last = buffers.empty() ? "" : buffers.back();
    const StepResult result{unusedName(experiment, StepSpec{kind}.key())};
    return match(
        kind,
        [&](const LaunchStep&) -> StepAction {
            return LaunchStep{kernels.empty() ? "" : kernels.front().name,
                              {findNamed(experiment.params, "N") ? "N" : "1"}};
        },
        [&](const HostEditStep&) -> StepAction {
            return HostEditStep{first, first + "[i] + 1"};
        },
        [&](const SnapshotStep&) -> StepAction { return SnapshotStep{.buffer = first, .result = result}; },
        [&](const CopyStep&) -> StepAction {
            return CopyStep{first, last};
        },
        [&](const CloneStep&) -> StepAction {
            return CloneStep{first, result};
        },
        [&](const AliasStep&) -> StepAction {
            return AliasStep{first, result};
        },
        [&](const UploadStep&) -> StepAction { return UploadStep{first}; },
        [&](const DownloadStep&) -> StepAction { return DownloadStep{first}; },
        [&](const RepeatStep&) -> StepAction { return RepeatStep{"10"}; });
}

} // namespace

std::size_t insertStep(Experiment& experiment, std::size_t index, const StepAction& kind,
                       const std::vector<KernelSignature>& kernels) {
    std::vector<StepSpec>& steps = experiment.steps;
    StepSpec step{startingAction(kind, experiment, index, kernels)};
    if (step.as<RepeatStep>()) {
        index -= index > 0 ? 1 : 0;
        step.depth = index < steps.size() ? steps[index].depth : 0;
        for (std::size_t i = index < steps.size() ? endOfStep(steps, index) : 0; i-- > index;)
            ++steps[i].depth;
        insert(experiment, index, std::move(step));
        return index;
    }
    if (index > 0)
        step.depth = steps[index - 1].depth + (steps[index - 1].as<RepeatStep>() ? 1 : 0);
    insert(experiment, index, std::move(step));
    return index;
}

void duplicateStep(Experiment& experiment, std::size_t index) {
    StepSpec step = experiment.steps[index];
    step.id.clear();
    if (StepResult* result = step.result(); result && !result->name.empty())
        result->name = unusedName(experiment, result->name);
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
    if (!down && neighbour.depth + (neighbour.as<RepeatStep>() ? 1 : 0) > depth) {
        deepen(1);
        return index;
    }
    if (neighbour.as<RepeatStep>())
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
