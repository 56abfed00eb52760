#include "ui/debug/debug_tabs.h"

#include "ui/debug/debug_marks.h"
#include "ui/debug/debug_panel.h"
#include "ui/debug/group_panel.h"
#include "ui/debug/local_memory_panel.h"
#include "ui/debug/loop_panel.h"
#include "ui/editor/editor_panel.h"

#include <QTabBar>

namespace clwb::ui {

DebugTabs::DebugTabs(DebugController& debugger, DebugCommands& commands, EditorPanel& editors, PanelLayout& layout,
                     PanelTabs& side, PanelTabs& below)
    : QObject(&editors), m_debugger(debugger), m_commands(commands), m_editors(editors), m_layout(layout), m_side(side),
      m_below(below) {
    editors.attachToEditors([&debugger](CodeEditor& editor) { new DebugMarks(editor, debugger); });
    connect(&debugger, &DebugController::activeChanged, this, [this] {
        if (m_debugger.isActive())
            addPanels();
        else
            removePanels();
    });
    connect(&debugger, &DebugController::recordingStarted, this, [this] { m_layout.show(*m_sidePanel); });
    connect(&debugger, &DebugController::moved, this, &DebugTabs::followStep);
}

void DebugTabs::addPanels() {
    m_sideBefore = m_side.currentWidget();
    m_sidePanel = m_side.insertPanel(0, "Debug", tr("Debug"), new DebugPanel(m_debugger, m_commands));
    m_activityBefore = m_layout.activity();
    m_layout.setActivity(Activity::Debug);
}

void DebugTabs::followStep() {
    if (!m_debugger.hasStep() || m_debugger.isStale())
        return;
    const SourceLine& place = m_debugger.stack()[m_debugger.frame()].place;
    m_editors.showLine(place.file, place.line);
    if (!m_panelsBelow.empty())
        return;
    m_belowBefore = m_below.currentWidget();
    const auto add = [this](const QString& id, const QString& title, std::function<QWidget*()> make) {
        m_panelsBelow.push_back(
            m_below.insertPanel(static_cast<int>(m_panelsBelow.size()), id, title, new LazyPanel(std::move(make))));
    };
    add("Group", tr("Group"), [this] { return new GroupPanel(m_debugger); });
    add("Local", tr("Local"), [this] { return new LocalMemoryPanel(m_debugger); });
    add("Loop", tr("Loop"), [this] { return new LoopPanel(m_debugger); });
    m_layout.arrange();
    m_below.prefer(m_panelsBelow.front());
}

void DebugTabs::removePanels() {
    if (m_layout.activity() == Activity::Debug)
        m_layout.setActivity(m_activityBefore);
    // A tab that the user chose meanwhile stays, unless it is one of the debugger's.
    const auto remove = [](PanelTabs& tabs, const std::vector<PanelFrame*>& panels, QWidget* shownBefore) {
        if (std::ranges::count(panels, tabs.currentWidget()) > 0)
            tabs.prefer(static_cast<PanelFrame*>(shownBefore));
        for (PanelFrame* panel : panels) {
            panel->moveBack();
            tabs.removeTab(tabs.indexOf(panel));
            panel->setParent(tabs.window()); // out of the page, so that its layout no longer finds the panel
            panel->deleteLater();            // one of its buttons may be ending the session
        }
    };
    remove(m_side, {std::exchange(m_sidePanel, nullptr)}, m_sideBefore);
    remove(m_below, std::exchange(m_panelsBelow, {}), m_belowBefore);
    m_layout.arrange();
}

} // namespace clwb::ui
