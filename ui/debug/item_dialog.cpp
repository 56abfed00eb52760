#include "ui/debug/item_dialog.h"

#include "core/replay/wording.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace clwb::ui {

QString ItemDialog::howToNameAnItem() {
    return tr("Give the work-item's global id: one to three whole numbers, such as 5 or 5, 2.");
}

ItemDialog::ItemDialog(DebugController& debugger, const Experiment& experiment, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Debug a work-item"));
    setMinimumWidth(380);
    auto* item = new QLineEdit("0");
    item->setObjectName("itemToDebug");
    auto* launch = new QComboBox;
    launch->setObjectName("launchToDebug");
    std::vector<bool> isInLoop;
    for (qulonglong index = 0; index < experiment.steps.size(); ++index) {
        const StepSpec& step = experiment.steps[index];
        if (!std::holds_alternative<LaunchStep>(step.action))
            continue;
        launch->addItem(tr("step %1 (launch %2)").arg(index).arg(qt(step.subject())), index);
        isInLoop.push_back(step.depth > 0);
    }
    auto* pass = new QSpinBox;
    pass->setObjectName("passToDebug");
    pass->setRange(1, INT_MAX);
    pass->setToolTip(tr("Which of this step's launches to record. The first is 1."));
    if (const Replay* replay = debugger.replay(); replay && debugger.hasStep()) {
        const RecordedLaunch& shown = replay->recording().launch;
        item->setText(qt(itemText(replay->globalIdOf(debugger.moment().item), shown.dimensions)));
        launch->setCurrentIndex(std::max(0, launch->findData(static_cast<qulonglong>(shown.at.step))));
        pass->setValue(static_cast<int>(shown.at.pass + 1));
    }
    QLabel* hint = makeLabel(isInLoop.empty() ? tr("The experiment launches no kernel. Add a launch under Steps.")
                                              : howToNameAnItem(),
                             isInLoop.empty() ? LabelRole::Error : LabelRole::Hint);
    hint->setObjectName("itemHint");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Debug"), QDialogButtonBox::AcceptRole)->setEnabled(!isInLoop.empty());

    auto* form = new QFormLayout(this);
    form->addRow(tr("&Work-item"), item);
    form->addRow(tr("&Launch"), launch);
    form->addRow(tr("&Pass"), pass);
    form->addRow(hint);
    form->addRow(buttons);
    form->setRowVisible(launch, launch->count() > 1);
    form->setRowVisible(pass, std::ranges::count(isInLoop, true) > 0);
    item->selectAll();

    const auto enablePass = [=] {
        pass->setEnabled(launch->currentIndex() >= 0 && isInLoop[static_cast<std::size_t>(launch->currentIndex())]);
    };
    enablePass();
    connect(launch, &QComboBox::currentIndexChanged, this, enablePass);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this, &debugger] {
        const std::optional<Triple> id = parseItem(item->text().toStdString());
        if (!id)
            return setRole(hint, LabelRole::Error);
        accept();
        debugger.debugItem({launch->currentData().toULongLong(),
                            pass->isEnabled() ? static_cast<std::uint64_t>(pass->value() - 1) : 0},
                           *id);
    });
}

} // namespace clwb::ui
