#include "ui/steps/steps_panel.h"

#include "core/authoring/step_edits.h"
#include "ui/forms/value_fields.h"
#include "ui/model/strings.h"
#include "ui/steps/step_fields.h"

#include <QMenu>

namespace clwb::ui {
namespace {

QString titleOf(const StepSpec& step) {
    return qt(step.key()).replace('_', ' ');
}

/// A field's value for the list of steps. Empty for the fields that the list leaves out.
std::string summaryOf(const StepField& field) {
    using namespace step_field;
    const std::string_view key = field.key;
    return match(
        field.member, [](BufferName in) { return *in.name; }, [](BufferNames in) { return joined(*in.names, " ↔ "); },
        [](NewName in) { return *in.name; },
        [&](Formula in) { return key == "bytes" || key == "flops" ? "" : *in.text; },
        [](Sizes in) { return joined(*in.texts, " × "); }, [](Way in) { return nameOf(*in.via); },
        [](KernelName) { return std::string(); }, [](Arguments) { return std::string(); },
        [](Expected) { return std::string(); }, [](Allowance) { return std::string(); });
}

} // namespace

StepsPanel::StepsPanel(Workspace& workspace)
    : ListPanel(workspace, "steps", tr("Steps"), {"#", tr("Step"), tr("Details")}) {
    list().setEmptyText(tr("Add a launch to run a kernel."));
    addButton(makeButton("addLaunch", "plus-lg", tr("Launch"), tr("Add a kernel launch after this step")),
              [this] { add(LaunchStep{}); });
    QToolButton* other =
        addButton(makeButton("addStep", "plus-lg", tr("Other…"), tr("Add another kind of step after this one")), {});
    auto* menu = new QMenu(other);
    menu->setToolTipsVisible(true);
    for (const StepAction& kind : oneOfEachKind<StepAction>()) {
        const StepSpec step{kind};
        if (step.as<LaunchStep>())
            continue;
        QAction* action = menu->addAction(titleOf(step), this, [this, kind] { add(kind); });
        action->setObjectName("add:" + qt(step.key()));
        action->setToolTip(tr(step.meaning()));
    }
    other->setMenu(menu);
    other->setPopupMode(QToolButton::InstantPopup);
    addEditButton("stepUp", "arrow-up", {}, tr("Move this step up"),
                  [](Experiment& experiment, std::size_t index) { return moveStep(experiment, index, false); });
    addEditButton("stepDown", "arrow-down", {}, tr("Move this step down"),
                  [](Experiment& experiment, std::size_t index) { return moveStep(experiment, index, true); });
    addEditButton("duplicateStep", "files", {}, tr("Duplicate this step"),
                  [](Experiment& experiment, std::size_t index) {
                      duplicateStep(experiment, index);
                      return endOfStep(experiment.steps, index);
                  });
    addEditButton("removeStep", "trash", tr("Remove"), tr("Remove this step"),
                  [](Experiment& experiment, std::size_t index) {
                      removeStep(experiment, index);
                      return std::min(index, experiment.steps.size() - 1);
                  });
    addStepFields(form(), [this](Experiment& experiment) -> StepSpec& { return experiment.steps[*selected()]; });
}

void StepsPanel::addEditButton(const char* name, const char* iconName, const QString& text, const QString& tip,
                               std::function<std::size_t(Experiment&, std::size_t)> edit) {
    addButton(
        makeButton(name, iconName, text, tip),
        [this, tip, edit = std::move(edit)] {
            std::size_t next = 0;
            workspace().document().edit(tip, [&](Experiment& experiment) { next = edit(experiment, *selected()); });
            select(next);
        },
        [this] { return selected().has_value(); });
}

std::size_t StepsPanel::count() const {
    return workspace().experiment().steps.size();
}

QStringList StepsPanel::cellsOf(std::size_t index) const {
    const StepSpec& step = workspace().experiment().steps[index];
    QStringList details;
    const auto add = [&](const QString& pattern, const std::string& text) {
        if (!text.empty())
            details.append(pattern.arg(qt(text)));
    };
    for (const StepField& field : step.fields())
        if (const QString key = field.key; key != qt(step.key()))
            add((key == "value" ? "=" : key) + " %1", summaryOf(field));
    add(tr("queue %1"),
        workspace().experiment().queues.size() > 1 && step.isQueued() ? std::to_string(step.queue) : "");
    add(tr("after %1"), !step.after ? "" : step.after->empty() ? "nothing" : joined(*step.after));
    return {QString::number(index),
            QStringLiteral("│  ").repeated(static_cast<qsizetype>(step.depth)) + titleOf(step) + " " +
                qt(step.subject()),
            details.join(", ")};
}

void StepsPanel::add(const StepAction& kind) {
    std::size_t index = selected() ? *selected() + 1 : count();
    workspace().document().edit(tr("Add step"), [&](Experiment& experiment) {
        index = insertStep(experiment, index, kind, workspace().checker().kernels());
    });
    select(index);
}

} // namespace clwb::ui
