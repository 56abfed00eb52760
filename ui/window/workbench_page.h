#pragma once

#include "ui/layout/panel_layout.h"
#include "ui/layout/panel_tabs.h"
#include "ui/model/session.h"

#include <QLabel>
#include <QSettings>
#include <QSplitter>

namespace clwb::ui {

class DebugCommands;
class DiffPanel;
class EditorPanel;
class SourceNavigator;

/// The main page: the editor above the outputs on the left, and the forms on the right.
class WorkbenchPage : public QWidget {
public:
    explicit WorkbenchPage(Session& session);

    EditorPanel& editor() const { return *m_editor; }
    SourceNavigator& navigator() const { return *m_navigator; }
    DiffPanel& results() const { return *m_diff; }
    DebugCommands& debugCommands() const { return *m_debugCommands; }
    PanelLayout& panels() const { return *m_panels; }
    void goToMismatch(bool forward);

    /// The forms' tabs, and then the outputs' tabs.
    QList<PanelFrame*> tabPanels() const;
    /// Shows and focuses the panel with this id, and returns its content. Null if there is no such panel.
    QWidget* showPanel(const QString& id);

    void restoreLayout(const QSettings& settings);
    void saveLayout(QSettings& settings) const;

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeOutputs();
    QWidget* makeForms();
    /// The panel is constructed from the workspace and `parts` when it is first shown.
    template <class Panel, class... Parts>
    void addFormPanel(const QString& id, const QString& title, Parts&... parts);
    /// The panel is constructed from `parts` when it is first shown.
    template <class Panel, class... Parts>
    void addOutputPanel(const QString& id, const QString& title, Parts&... parts);
    void reveal(const Diagnostic& diagnostic);
    void showResultsOrProblems();
    void keepVerdictInView();

    Session& m_session;
    PanelLayout* m_panels;
    EditorPanel* m_editor;
    SourceNavigator* m_navigator;
    DebugCommands* m_debugCommands;
    DiffPanel* m_diff = nullptr;
    QWidget* m_verdict = nullptr;
    QWidget* m_outputs = nullptr; ///< the verdict's usual place, with the outputs' tabs
    QSplitter* m_columns = new QSplitter;
    QLabel* m_noPanels = nullptr;
    PanelFrame* m_results = nullptr;
    PanelFrame* m_problems = nullptr;
    PanelTabs* m_outputTabs;
    PanelTabs* m_formTabs;
    std::vector<PanelFrame*> m_formPanels;
};

} // namespace clwb::ui
