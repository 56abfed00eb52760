#include "ui/debug/debug_tabs.h"

#include "ui/debug/debug_marks.h"
#include "ui/debug/debug_panel.h"
#include "ui/debug/group_panel.h"
#include "ui/debug/local_memory_panel.h"
#include "ui/debug/loop_panel.h"
#include "ui/editor/editor_panel.h"

#include <QTabBar>

namespace clwb::ui {

DebugTabs::DebugTabs(DebugController& debugger, DebugCommands& commands, EditorPanel& editors, QTabWidget& side,
                     QTabWidget& below)
    : QObject(&editors), m_debugger(debugger), m_commands(commands), m_editors(editors), m_side(side), m_below(below) {
    editors.attachToEditors([&debugger](CodeEditor& editor) { new DebugMarks(editor, debugger); });
    connect(&debugger, &DebugController::activeChanged, this, [this] {
        if (m_debugger.isActive())
            addPanels();
        else
            removePanels();
    });
    connect(&debugger, &DebugController::recordingStarted, this, [this] { m_side.setCurrentWidget(m_sidePanel); });
    connect(&debugger, &DebugController::moved, this, &DebugTabs::followStep);
}

void DebugTabs::addPanels() {
    m_sideBefore = m_side.currentWidget();
    m_sidePanel = new DebugPanel(m_debugger, m_commands);
    m_side.insertTab(0, m_sidePanel, tr("Debug"));
}

void DebugTabs::followStep() {
    if (!m_debugger.hasStep() || m_debugger.isStale())
        return;
    const SourceLine& place = m_debugger.stack()[m_debugger.frame()].place;
    m_editors.showLine(place.file, place.line);
    if (!m_panelsBelow.empty())
        return;
    m_belowBefore = m_below.currentWidget();
    const auto add = [this](const QString& title, std::function<QWidget*()> make) {
        m_panelsBelow.push_back(new LazyPanel(std::move(make)));
        m_below.insertTab(static_cast<int>(m_panelsBelow.size()) - 1, m_panelsBelow.back(), title);
    };
    add(tr("Group"), [this] { return new GroupPanel(m_debugger); });
    add(tr("Local"), [this] { return new LocalMemoryPanel(m_debugger); });
    add(tr("Loop"), [this] { return new LoopPanel(m_debugger); });
    m_below.tabBar()->setStyleSheet("QTabBar::tab { padding: 6px 6px; }"); // so that all fit a small window
    m_below.setCurrentIndex(0);
}

void DebugTabs::removePanels() {
    // A tab that the user chose meanwhile stays, unless it is one of the debugger's.
    const auto remove = [](QTabWidget& tabs, const std::vector<QWidget*>& panels, QWidget* shownBefore) {
        if (std::ranges::count(panels, tabs.currentWidget()) > 0)
            tabs.setCurrentWidget(shownBefore);
        for (QWidget* panel : panels) {
            tabs.removeTab(tabs.indexOf(panel));
            panel->deleteLater(); // one of its buttons may be ending the session
        }
    };
    remove(m_side, {std::exchange(m_sidePanel, nullptr)}, m_sideBefore);
    remove(m_below, std::exchange(m_panelsBelow, {}), m_belowBefore);
    m_below.tabBar()->setStyleSheet({});
}

} // namespace clwb::ui
