#pragma once

#include "ui/model/session.h"

#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

namespace clwb::ui {

class DebugCommands;
class DiffPanel;
class EditorPanel;
class LazyPanel;

/// The main page: the editor above the results on the left, and the forms on the right.
class WorkbenchPage : public QSplitter {
public:
    explicit WorkbenchPage(Session& session);

    EditorPanel& editor() const { return *m_editor; }
    DiffPanel& results() const { return *m_diff; }
    DebugCommands& debugCommands() const { return *m_debugCommands; }
    void goToMismatch(bool forward);
    /// The titles of the forms' tabs, and then those of the outputs' tabs.
    QStringList panelTitles() const;
    /// Shows and focuses the tab whose title starts with `title`, and returns its panel.
    QWidget* showPanel(const QString& title);

    void restoreLayout(const QSettings& settings);
    void saveLayout(QSettings& settings) const;

private:
    QWidget* makeOutputs();
    QWidget* makeSetup();
    /// The panel is constructed from the workspace and `parts` when it is first shown.
    template <class Panel, class... Parts>
    void addSetupPanel(const QString& title, Parts&... parts);
    /// The panel is constructed from `parts` when it is first shown.
    template <class Panel, class... Parts>
    void addOutputPanel(const QString& title, Parts&... parts);
    void reveal(const Diagnostic& diagnostic);
    void showResultsOrProblems();

    Session& m_session;
    EditorPanel* m_editor;
    DebugCommands* m_debugCommands;
    DiffPanel* m_diff = nullptr;
    QWidget* m_problems = nullptr;
    QSplitter* m_left = new QSplitter(Qt::Vertical);
    QSplitter* m_results = new QSplitter;
    QTabWidget* m_outputTabs = new QTabWidget;
    QTabWidget* m_setupTabs = new QTabWidget;
    std::vector<LazyPanel*> m_setupPanels;
};

} // namespace clwb::ui
