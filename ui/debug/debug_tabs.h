#pragma once

#include "ui/debug/debug_commands.h"

#include <QPointer>
#include <QTabWidget>

namespace clwb::ui {

/// Puts the debugger's panels among the workbench's tabs while a session lasts, and keeps the editor on the step's
/// line. The editor panel owns this object.
class DebugTabs : public QObject {
public:
    DebugTabs(DebugController& debugger, DebugCommands& commands, EditorPanel& editors, QTabWidget& side,
              QTabWidget& below);

private:
    void addPanels();
    void removePanels();
    void followStep();

    DebugController& m_debugger;
    DebugCommands& m_commands;
    EditorPanel& m_editors;
    QTabWidget& m_side;
    QTabWidget& m_below;
    QWidget* m_sidePanel = nullptr;
    std::vector<QWidget*> m_panelsBelow;
    QPointer<QWidget> m_sideBefore;  ///< the tab that was shown when the session began
    QPointer<QWidget> m_belowBefore; ///< likewise; null until the session has a step to show
};

} // namespace clwb::ui
