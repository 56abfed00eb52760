#pragma once

#include <QMainWindow>

#include "ui/window/commands.h"
#include <functional>

namespace clwb::ui {

class FileCommands;
class PageStack;
class Session;
class WorkbenchPage;

/// Fills a window's menu bar and carries out its commands. The window owns this object.
class Menus : public QObject {
public:
    Menus(QMainWindow& window, Session& session, FileCommands& files, PageStack& pages);

private:
    /// Adds a command that shows `place` and presses the button there that has the object name `button`. `place` is the
    /// id of a workbench panel, or the name of a page's command. A panel keeps its buttons up to date only while it is
    /// shown, so `canBeUsed` speaks for the button at other times. Without it, a place that was never shown has nothing
    /// to act on.
    void addButtonCommand(QMenu* menu, const QString& text, const QString& place, const QString& button,
                          const Commands::Condition& canBeUsed = {});

    void addFileMenu();
    void addExperimentMenu();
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
    Commands& m_commands;
};

} // namespace clwb::ui
