#pragma once

#include "ui/debug/debug_commands.h"
#include "ui/layout/panel_layout.h"
#include "ui/layout/panel_tabs.h"

#include <QPointer>

namespace clwb::ui {

/// Puts the debugger's panels among the workbench's tabs while a session lasts, in the layout for debugging, and keeps
/// the editor on the step's line. The editor panel owns this object.
class DebugTabs : public QObject {
public:
    DebugTabs(DebugController& debugger, DebugCommands& commands, EditorPanel& editors, PanelLayout& layout,
              PanelTabs& side, PanelTabs& below);

private:
    void addPanels();
    void removePanels();
    void followStep();

    DebugController& m_debugger;
    DebugCommands& m_commands;
    EditorPanel& m_editors;
    PanelLayout& m_layout;
    PanelTabs& m_side;
    PanelTabs& m_below;
    Activity m_activityBefore = Activity::Edit;
    PanelFrame* m_sidePanel = nullptr;
    std::vector<PanelFrame*> m_panelsBelow;
    QPointer<QWidget> m_sideBefore;  ///< the tab that was shown when the session began
    QPointer<QWidget> m_belowBefore; ///< likewise; null until the session has a step to show
};

} // namespace clwb::ui
