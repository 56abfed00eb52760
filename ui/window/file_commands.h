#pragma once

#include "ui/model/document.h"

#include <QMenu>

namespace clwb::ui {

/// New, Open and Save with their dialogs, the prompt for unsaved work, and the recent files. Each command returns
/// false if it failed or the user cancelled it.
class FileCommands : public QObject {
public:
    /// `openCapture` is given the folder when the user opens a capture.
    FileCommands(Document& document, QWidget* window, std::function<bool(const QString&)> openCapture);

    bool openNew();
    bool open(const QString& path);
    bool chooseAndOpen();
    bool chooseExample();
    bool save();
    bool saveAs();
    /// Asks what to do with unsaved work, if there is any.
    bool mayDiscard();

    void fillRecentMenu(QMenu* menu);

private:
    void commitTyping();

    Document& m_document;
    QWidget* m_window;
    std::function<bool(const QString&)> m_openCapture;
};

} // namespace clwb::ui
