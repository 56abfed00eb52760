#include "ui/model/file_watcher.h"

#include <QDateTime>
#include <QFileInfo>

namespace clwb::ui {
namespace {

/// The time of the last metadata change reveals a replacement that kept the size and the modification time.
QString stampOf(const QString& path) {
    const QFileInfo file(path);
    if (!file.exists())
        return {};
    return QStringLiteral("%1 %2 %3")
        .arg(file.size())
        .arg(file.lastModified().toMSecsSinceEpoch())
        .arg(file.metadataChangeTime().toMSecsSinceEpoch());
}

QString nearestExistingFolderOf(const QString& path) {
    QString folder = QFileInfo(path).absolutePath();
    while (!QFileInfo::exists(folder))
        folder = QFileInfo(folder).absolutePath();
    return folder;
}

} // namespace

FileWatcher::FileWatcher(const std::function<void()>& onActivity) {
    m_pause.setSingleShot(true);
    m_pause.setInterval(100); // an editor may save in several steps
    QObject::connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_pause, qOverload<>(&QTimer::start));
    QObject::connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_pause, qOverload<>(&QTimer::start));
    QObject::connect(&m_pause, &QTimer::timeout, &m_pause, onActivity);
}

void FileWatcher::watch(const QString& path) {
    if (m_stamps.contains(path))
        return;
    addWatches(path);
    m_stamps[path] = stampOf(path);
}

void FileWatcher::clear() {
    removeWatches();
    m_stamps.clear();
}

QStringList FileWatcher::takeChanged() {
    // Saving by rename, as this program and most editors do, ends the watch on a file.
    removeWatches();
    QStringList changed;
    for (auto& [path, stamp] : m_stamps) {
        addWatches(path);
        if (const QString now = stampOf(path); std::exchange(stamp, now) != now)
            changed.append(path);
    }
    return changed;
}

/// Only a watch on the folder sees a file appear.
void FileWatcher::addWatches(const QString& path) {
    const QFileInfo file(path);
    if (file.exists())
        m_watcher.addPath(path);
    m_watcher.addPath(nearestExistingFolderOf(path));
    if (file.isSymLink())
        m_watcher.addPath(nearestExistingFolderOf(file.symLinkTarget()));
}

void FileWatcher::removeWatches() {
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
}

} // namespace clwb::ui
