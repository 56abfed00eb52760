#pragma once

#include "ui/model/session.h"
#include "ui/style/theme.h"

#include <QMainWindow>

namespace clwb::ui {

class FileCommands;
class PageStack;
class Recovery;

/// The menus, the toolbar and the pages. It opens on the first example, with the layout that it was closed with.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(const RunnerCommand& runner);
    ~MainWindow() override;

    Session& session() { return m_session; }
    /// Opens a file as File > Open does, with the same questions and error messages.
    bool open(const QString& path);
    /// Offers the unsaved work of windows that ended without closing. True if some was restored.
    bool offerRecovery();

protected:
    bool focusNextPrevChild(bool forward) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addTools();
    void addLayoutButtons();

    Session m_session;
    Recovery* m_recovery = nullptr;
    FileCommands* m_files = nullptr;
    PageStack* m_pages = nullptr;
};

} // namespace clwb::ui
