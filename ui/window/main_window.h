#pragma once

#include "ui/model/session.h"
#include "ui/style/theme.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QStackedWidget>

namespace clwb::ui {

class FileCommands;
class Recovery;
class WorkbenchPage;

/// The menus, the toolbar and the pages. It opens on the first example, with the layout that it was closed with.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(const RunnerCommand& runner);
    ~MainWindow() override;

    Session& session() { return m_session; }
    /// As File > Open does, with its messages.
    bool open(const QString& path);
    /// Offers the unsaved work of windows that ended without closing. True if some was restored.
    bool offerRecovery();

protected:
    bool focusNextPrevChild(bool forward) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    static ThemeMode savedTheme();

    QAction* addCommand(QMenu* menu, const char* name, const QString& text, const QList<QKeySequence>& keys,
                        const std::function<void()>& action);
    /// Shows a panel of the workbench, or a page by its command's name, and presses one of its buttons.
    void addButtonCommand(QMenu* menu, const QString& text, const QString& place, const QString& button);
    /// The page is made when it is first shown.
    void addPage(QMenu* menu, const char* name, const char* iconName, const QString& title,
                 const std::function<QWidget*()>& make);
    void showWorkbench();
    /// By its command's name.
    QWidget* showPage(const char* name);

    void addFileMenu();
    void addEditMenu();
    void addExperimentMenu();
    void addViewMenu();
    void addRunMenu();
    void addMeasureMenu();
    void addResultsMenu();
    void addHelpMenu();
    void addTools();

    Session m_session;
    Recovery* m_recovery = nullptr;
    FileCommands* m_files = nullptr;
    WorkbenchPage* m_workbench = nullptr;
    QStackedWidget* m_pages = new QStackedWidget;
    QActionGroup* m_pageActions = new QActionGroup(this);
};

} // namespace clwb::ui
