#pragma once

#include "ui/style/widgets.h"

#include <QProgressBar>
#include <QPushButton>

namespace clwb::ui {

/// The Start and Stop buttons of a long measurement, with its progress.
class TaskBar : public QWidget {
    Q_OBJECT

public:
    /// `name` is the object name of the Start button. That of the Stop button is `name` + "Stop".
    TaskBar(const QString& name, const QString& startText);

    void showBusy(const QString& stage, std::size_t done, std::size_t total);
    void showIdle(const QString& text, LabelRole role = LabelRole::Hint);
    void stopIfBusy() { m_stop->click(); }
    /// Adds a widget at the right end.
    void addWidget(QWidget* widget) { layout()->addWidget(widget); }

signals:
    void started();
    void stopped();

private:
    QPushButton* m_start;
    QPushButton* m_stop;
    QProgressBar* m_progress = new QProgressBar;
    QLabel* m_state = makeLabel({}, LabelRole::Hint);
};

} // namespace clwb::ui
