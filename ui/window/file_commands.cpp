#include "ui/window/file_commands.h"

#include "ui/model/capture_folders.h"
#include "ui/model/examples.h"
#include "ui/model/strings.h"
#include "ui/style/widgets.h"
#include "ui/window/gallery.h"

#include <QAbstractButton>
#include <QFileDialog>
#include <QMessageBox>
#include <QPointer>
#include <QSettings>

namespace clwb::ui {
namespace {

constexpr const char* recentKey = "files/recent";
constexpr int maxRecentFiles = 10;

void addToRecentFiles(const QString& path) {
    if (isBundled(path))
        return;
    QSettings settings;
    QStringList recent = settings.value(recentKey).toStringList();
    const QString absolute = QFileInfo(path).absoluteFilePath();
    recent.removeAll(absolute);
    recent.prepend(absolute);
    settings.setValue(recentKey, QStringList(recent.mid(0, maxRecentFiles)));
}

QMessageBox::StandardButton ask(QWidget* window, const QString& title, const QString& question,
                                QMessageBox::StandardButtons buttons, QMessageBox::StandardButton defaultButton) {
    QMessageBox box(QMessageBox::Question, title, {}, buttons, window);
    box.setTextFormat(Qt::PlainText);
    box.setText(question);
    if (QAbstractButton* discard = box.button(QMessageBox::Discard))
        discard->setText(QObject::tr("&Discard"));
    box.setDefaultButton(defaultButton);
    return static_cast<QMessageBox::StandardButton>(box.exec());
}

} // namespace

FileCommands::FileCommands(Document& document, QWidget* window, std::function<bool(const QString&)> openCapture)
    : QObject(window), m_document(document), m_window(window), m_openCapture(std::move(openCapture)) {}

/// A few fields take effect only when they lose the focus.
void FileCommands::commitTyping() {
    if (const QPointer<QWidget> focus = m_window->focusWidget()) {
        focus->clearFocus();
        if (focus)
            focus->setFocus();
    }
}

bool FileCommands::mayDiscard() {
    commitTyping();
    if (!m_document.isModified())
        return true;
    const auto answer = ask(m_window, tr("Unsaved work"), tr("Save the changes to %1?").arg(m_document.name()),
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool FileCommands::openNew() {
    if (!mayDiscard())
        return false;
    m_document.openNew();
    return true;
}

bool FileCommands::open(const QString& path) {
    if (const QString folder = captureFolderAt(path); !folder.isEmpty())
        return m_openCapture(folder);
    if (!mayDiscard() ||
        !attempt(m_window, tr("Cannot open %1").arg(QFileInfo(path).fileName()), [&] { m_document.open(path); }))
        return false;
    addToRecentFiles(path);
    return true;
}

bool FileCommands::chooseAndOpen() {
    const QStringList recent = QSettings().value(recentKey).toStringList();
    const QString folder = recent.isEmpty() ? QDir::currentPath() : QFileInfo(recent.front()).path();
    const QString path = QFileDialog::getOpenFileName(
        m_window, tr("Open"), folder, tr("Experiments, kernels and captures (*.json *.cl *.JSON *.CL);;All files (*)"));
    return !path.isEmpty() && open(path);
}

bool FileCommands::save() {
    commitTyping();
    if (m_document.path().isEmpty())
        return saveAs();
    m_document.refreshFromDisk();
    const QStringList replaced = m_document.filesReplacedBy(m_document.path());
    if (!replaced.isEmpty() &&
        !confirm(m_window, tr("Changed on disk"),
                 tr("Another program has changed %1. Replace its changes with the version in this window?")
                     .arg(replaced.join(", "))))
        return false;
    return attempt(m_window, tr("Cannot save"), [this] { m_document.save(); });
}

bool FileCommands::saveAs() {
    commitTyping();
    const QString path = askSavePath(m_window, tr("Save the experiment and its kernel"), m_document.suggestedPath(),
                                     {tr("Experiments (*.json)")});
    if (path.isEmpty())
        return false;
    m_document.refreshFromDisk();
    const QStringList replaced = m_document.filesReplacedBy(path);
    if (!replaced.isEmpty() &&
        !confirm(m_window, tr("Replace files?"),
                 tr("The experiment's files are saved beside it, and %1 is already there. Replace it?")
                     .arg(replaced.join(", "))))
        return false;
    const QStringList shared = m_document.headersSharedWith(path);
    if (!shared.isEmpty() &&
        !confirm(m_window, tr("Change the original's headers?"),
                 tr("The new experiment shares %1 with the original one. Save your edits there, for both?")
                     .arg(shared.join(", "))))
        return false;
    if (!attempt(m_window, tr("Cannot save"), [&] { m_document.saveAs(path); }))
        return false;
    addToRecentFiles(path);
    return true;
}

void FileCommands::fillRecentMenu(QMenu* menu) {
    menu->clear();
    for (const QString& path : QSettings().value(recentKey).toStringList())
        menu->addAction(withoutMnemonics(path), this, [this, path] { open(path); });
    if (menu->isEmpty())
        menu->addAction(tr("No recent files"))->setEnabled(false);
}

bool FileCommands::chooseExample() {
    Gallery gallery(m_window);
    return gallery.exec() == QDialog::Accepted && open(gallery.chosenPath());
}

} // namespace clwb::ui
