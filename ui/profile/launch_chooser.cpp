#include "ui/profile/launch_chooser.h"

#include "ui/model/strings.h"
#include "ui/style/widgets.h"

namespace clwb::ui {
namespace {

constexpr int isInLoopRole = Qt::UserRole + 1;

} // namespace

LaunchChooser::LaunchChooser(const QString& name) {
    m_step->setObjectName(name + "Step");
    m_step->setAccessibleName(tr("Launch to profile"));
    m_step->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_step->setMaximumWidth(fontMetrics().horizontalAdvance('n') * 26);
    m_pass->setObjectName(name + "Pass");
    m_pass->setAccessibleName(tr("Pass to profile"));
    m_pass->setPrefix(tr("pass "));
    m_pass->setRange(0, 999'999);
    setLayout(makeRow({m_step, m_pass}));
    connect(m_step, &QComboBox::currentIndexChanged, this, &LaunchChooser::showPass);
}

void LaunchChooser::setSteps(const std::vector<StepSpec>& steps) {
    const QVariant chosen = m_step->currentData();
    m_step->clear();
    for (std::size_t step = 0; step < steps.size(); ++step) {
        if (!steps[step].as<LaunchStep>())
            continue;
        m_step->addItem(tr("%1: %2").arg(step).arg(qt(steps[step].subject())), qulonglong{step});
        m_step->setItemData(m_step->count() - 1, steps[step].depth > 0, isInLoopRole);
    }
    choose(chosen.toULongLong());
    m_step->setVisible(m_step->count() > 1);
    showPass();
}

void LaunchChooser::choose(std::size_t step) {
    m_step->setCurrentIndex(std::max(0, m_step->findData(qulonglong{step})));
}

void LaunchChooser::showPass() {
    m_pass->setVisible(m_step->currentData(isInLoopRole).toBool());
}

void LaunchChooser::applyTo(ProfileRequest& request) const {
    m_pass->interpretText();
    if (m_step->currentIndex() > 0)
        request.step = m_step->currentData().toULongLong();
    request.pass = m_pass->isHidden() ? 0 : static_cast<std::uint64_t>(m_pass->value());
}

} // namespace clwb::ui
