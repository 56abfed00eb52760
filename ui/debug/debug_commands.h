#pragma once

#include "ui/model/debug_controller.h"

#include <QAction>

class QMenu;

namespace clwb::ui {

class EditorPanel;

/// The debugger's commands, which the Debug menu and the debugger's buttons share. Each is an action that can be found
/// by its object name. The editor panel owns this object.
class DebugCommands : public QObject {
public:
    DebugCommands(DebugController& debugger, Document& document, EditorPanel& editors);

    void fill(QMenu& menu) const;
    QAction* named(const char* name) const { return findChild<QAction*>(name); }
    /// Chooses the read, among the step's accesses, whose origin the command "goToOrigin" goes to.
    void selectAccess(std::optional<std::size_t> access);

private:
    QAction* add(const char* name, const char* iconName, const QString& text, const QKeySequence& keys,
                 std::function<bool()> isEnabled, const std::function<void()>& action);
    void addSeparator();
    void addRecording();
    void addStepping(bool forward);
    void addOrigins();
    void addBreakpoints();
    void enable() const;
    void askForFirstStep();
    std::vector<Breakpoint> breakpoints() const;

    DebugController& m_debugger;
    Document& m_document;
    EditorPanel& m_editors;
    std::vector<std::pair<QAction*, std::function<bool()>>>
        m_commands; ///< in the menu's order, with when each is enabled
    std::optional<std::size_t> m_access;
};

} // namespace clwb::ui
