#pragma once

#include <QMainWindow>

#include <functional>

namespace clwb::ui {

class FileCommands;
class PageStack;
class Session;
class WorkbenchPage;

/// Fills a window's menu bar and carries out its commands. Each command is an action that can be found among the
/// window's children by its object name. The window owns this object.
class Menus : public QObject {
public:
    Menus(QMainWindow& window, Session& session, FileCommands& files, PageStack& pages);

private:
    QAction* addCommand(QMenu* menu, const char* name, const QString& text, const QList<QKeySequence>& keys,
                        const std::function<void()>& action);
    /// Adds a command that shows `place` and presses the button there that has the object name `button`. `place` is the
    /// title of a workbench panel, or the name of a page's command.
    void addButtonCommand(QMenu* menu, const QString& text, const QString& place, const QString& button);
    /// Adds a command that shows a page. `make` is called when the page is first shown.
    void addPage(QMenu* menu, const char* name, const char* iconName, const QString& title,
                 const std::function<QWidget*()>& make);

    void addFileMenu();
    void addEditMenu();
    void addExperimentMenu();
    void addViewMenu();
    void addRunMenu();
    void addDebugMenu();
    void addMeasureMenu();
    void addResultsMenu();
    void addHelpMenu();

    QMainWindow& m_window;
    Session& m_session;
    FileCommands& m_files;
    PageStack& m_pages;
    WorkbenchPage& m_workbench;
};

} // namespace clwb::ui
