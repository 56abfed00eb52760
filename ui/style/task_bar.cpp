#include "ui/style/task_bar.h"

#include "ui/style/icons.h"

namespace clwb::ui {

TaskBar::TaskBar(const QString& name, const QString& startText)
    : m_start(new QPushButton(icon("play-fill", &Colors::good), startText)),
      m_stop(new QPushButton(icon("stop-fill", &Colors::bad), tr("Stop"))) {
    m_start->setObjectName(name);
    m_stop->setObjectName(name + "Stop");
    m_state->setObjectName(name + "State");
    m_progress->setAccessibleName(tr("Progress"));
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(140, 6);
    QHBoxLayout* row = makeRow({m_start, m_stop, m_progress, m_state});
    row->setStretch(3, 1);
    setLayout(row);
    showIdle({});
    connect(m_start, &QPushButton::clicked, this, &TaskBar::started);
    connect(m_stop, &QPushButton::clicked, this, &TaskBar::stopped);
}

void TaskBar::showBusy(const QString& stage, std::size_t done, std::size_t total) {
    m_start->setEnabled(false);
    m_stop->setEnabled(true);
    m_progress->setRange(0, static_cast<int>(total));
    m_progress->setValue(static_cast<int>(done));
    m_progress->show();
    setRole(m_state, LabelRole::Hint);
    m_state->setText(stage);
}

void TaskBar::showIdle(const QString& text, LabelRole role) {
    setRole(m_state, role);
    m_start->setEnabled(true);
    m_stop->setEnabled(false);
    m_progress->hide();
    m_state->setText(text);
}

} // namespace clwb::ui
