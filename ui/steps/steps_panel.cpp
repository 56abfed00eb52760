#include "ui/steps/steps_panel.h"

#include "core/authoring/step_edits.h"
#include "ui/forms/value_fields.h"
#include "ui/steps/step_fields.h"
#include "ui/style/strings.h"

#include <QMenu>

namespace clwb::ui {
namespace {

QString titleOf(StepKind kind) {
    return qt(nameOf(kind)).replace('_', ' ');
}

} // namespace

StepsPanel::StepsPanel(Session& session) : ListPanel(session, "steps", tr("Steps"), {"#", tr("Step"), tr("Details")}) {
    list().setEmptyText(tr("Add a launch to run a kernel."));
    addButton(makeButton("addLaunch", "plus-lg", tr("Launch"), tr("Add a kernel launch after this step")),
              [this] { add(StepKind::Launch); });
    QToolButton* other =
        addButton(makeButton("addStep", "plus-lg", tr("Other…"), tr("Add another kind of step after this one")), {});
    auto* menu = new QMenu(other);
    menu->setToolTipsVisible(true);
    for (std::size_t i = 1; i < namesOf(StepKind{}).size(); ++i) {
        const auto kind = static_cast<StepKind>(i);
        QAction* action = menu->addAction(titleOf(kind), this, [this, kind] { add(kind); });
        action->setObjectName("add:" + qt(nameOf(kind)));
        action->setToolTip(meaningOf(kind));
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
            session().document().edit(tip, [&](Experiment& experiment) { next = edit(experiment, *selected()); });
            select(next);
        },
        [this] { return selected().has_value(); });
}

std::size_t StepsPanel::count() const {
    return session().experiment().steps.size();
}

QStringList StepsPanel::cellsOf(std::size_t index) const {
    const StepSpec& step = session().experiment().steps[index];
    QStringList details;
    const auto add = [&](const QString& pattern, const std::string& text) {
        if (!text.empty())
            details.append(pattern.arg(qt(text)));
    };
    add(tr("as %1"), step.as);
    add(tr("to %1"), step.to);
    add(tr("counter %1"), step.counter);
    add(tr("swap %1"), joined(step.swap, " ↔ "));
    add("= %1", step.value);
    add(tr("via %1"), nameOf(step.via));
    add(tr("queue %1"),
        session().experiment().queues.size() > 1 && hasKey(step.kind, "queue") ? std::to_string(step.queue) : "");
    add(tr("global %1"), joined(step.global, " × "));
    add(tr("local %1"), joined(step.local, " × "));
    add(tr("after %1"), !step.after ? "" : step.after->empty() ? "nothing" : joined(*step.after));
    return {QString::number(index),
            QStringLiteral("│  ").repeated(static_cast<qsizetype>(step.depth)) + titleOf(step.kind) + " " +
                qt(step.target),
            details.join(", ")};
}

void StepsPanel::add(StepKind kind) {
    std::size_t index = selected() ? *selected() + 1 : count();
    session().document().edit(tr("Add step"), [&](Experiment& experiment) {
        index = insertStep(experiment, index, kind, session().kernels());
    });
    select(index);
}

} // namespace clwb::ui
