#pragma once

#include "ui/model/session.h"

#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

namespace clwb::ui {

class DiffPanel;
class EditorPanel;
class LazyPanel;

/// The editor over the results, beside the forms.
class WorkbenchPage : public QSplitter {
public:
    explicit WorkbenchPage(Session& session);

    EditorPanel& editor() const { return *m_editor; }
    DiffPanel& results() const { return *m_diff; }
    void goToMismatch(bool forward);
    /// The tabs of the forms, and then of the outputs.
    QStringList panelTitles() const;
    /// Gives its tab the focus.
    QWidget* showPanel(const QString& title);

    void restoreLayout(const QSettings& settings);
    void saveLayout(QSettings& settings) const;

private:
    QWidget* makeOutputs();
    QWidget* makeSetup();
    template <class Panel>
    void addSetupPanel(const QString& title);
    template <class Panel>
    void addOutputPanel(const QString& title);
    void reveal(const Diagnostic& diagnostic);
    void showWhatMatters();

    Session& m_session;
    EditorPanel* m_editor;
    DiffPanel* m_diff = nullptr;
    QWidget* m_problems = nullptr;
    QSplitter* m_left = new QSplitter(Qt::Vertical);
    QSplitter* m_results = new QSplitter;
    QTabWidget* m_outputTabs = new QTabWidget;
    QTabWidget* m_setupTabs = new QTabWidget;
    std::vector<LazyPanel*> m_setupPanels;
};

} // namespace clwb::ui
