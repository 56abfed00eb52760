#include "ui/steps/steps_panel.h"

#include "ui/steps/launch_fields.h"
#include "ui/style/strings.h"

namespace clwb::ui {

StepsPanel::StepsPanel(Session& session) : ListPanel(session, "steps", tr("Steps"), {"#", tr("Step"), tr("Details")}) {
    list().setEmptyText(tr("Add a launch to run a kernel."));
    addButton(makeButton("addLaunch", "plus-lg", tr("Launch"), tr("Add a kernel launch")), [this] { addLaunch(); });
    addButton(
        makeButton("removeStep", "trash", tr("Remove"), tr("Remove this step")),
        [this, &session] {
            session.document().edit(tr("Remove step"), [this](Experiment& experiment) {
                experiment.steps.erase(experiment.steps.begin() + static_cast<std::ptrdiff_t>(*selected()));
            });
        },
        [this] { return selected().has_value(); });
    addLaunchFields(form(), [this](Experiment& experiment) -> StepSpec& { return experiment.steps[*selected()]; });
}

std::size_t StepsPanel::count() const {
    return session().experiment().steps.size();
}

QStringList StepsPanel::cellsOf(std::size_t index) const {
    const StepSpec& step = session().experiment().steps[index];
    QStringList details;
    if (!step.global.empty())
        details.append(tr("global %1").arg(qt(joined(step.global, " × "))));
    if (!step.local.empty())
        details.append(tr("local %1").arg(qt(joined(step.local, " × "))));
    return {QString::number(index), qt(nameOf(step.kind) + " " + step.target), details.join(", ")};
}

void StepsPanel::addLaunch() {
    const std::vector<KernelSignature>& kernels = session().kernels();
    session().document().edit(tr("Add launch"), [&](Experiment& experiment) {
        experiment.steps.push_back({.target = kernels.empty() ? "" : kernels.front().name,
                                    .global = {findNamed(experiment.params, "N") ? "N" : "1"}});
    });
    select(count() - 1);
}

} // namespace clwb::ui
