#pragma once

#include <QActionGroup>
#include <QStackedWidget>

#include <functional>

namespace clwb::ui {

class WorkbenchPage;

/// The window's pages, one of which is shown at a time. Each has a checkable action that shows it.
class PageStack : public QStackedWidget {
public:
    /// Takes ownership of the workbench, which is shown at first. Its action must be the first that is added.
    explicit PageStack(WorkbenchPage* workbench);

    /// Makes `action` show a page. `make` is called when the page is first shown.
    void addPage(QAction* action, const std::function<QWidget*()>& make);
    QList<QAction*> pageActions() const { return m_actions->actions(); }

    WorkbenchPage& workbench() const { return *m_workbench; }
    void showWorkbench();
    /// Shows and returns the page whose action has this object name.
    QWidget* showPage(const char* name);

private:
    WorkbenchPage* m_workbench;
    QActionGroup* m_actions = new QActionGroup(this);
};

} // namespace clwb::ui
