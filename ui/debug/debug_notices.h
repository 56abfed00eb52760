#pragma once

#include "ui/debug/debug_commands.h"
#include "ui/style/widgets.h"

#include <QProgressBar>

namespace clwb::ui {

/// What there is to say about the recording as a whole, with the buttons that help: its progress or failure, who wrote
/// the value, how it compares with the plain run, what it lacks, and whether it is stale.
class DebugNotices : public QWidget {
public:
    DebugNotices(DebugController& debugger, const DebugCommands& commands);

private:
    void refresh();

    DebugController& m_debugger;
    QLabel* m_state = makeLabel({}, LabelRole::Hint);
    QLabel* m_writer = makeLabel({}, LabelRole::Hint);
    QLabel* m_comparison = makeLabel({}, LabelRole::Hint);
    QProgressBar* m_progress = new QProgressBar;
    QWidget* m_buttons = new QWidget;
    QAbstractButton* m_stop;
    QAbstractButton* m_again;
    QAbstractButton* m_onlyThisItem;
    QAbstractButton* m_anotherPart;
};

} // namespace clwb::ui
