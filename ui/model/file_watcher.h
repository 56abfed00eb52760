#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include <functional>
#include <map>

namespace clwb::ui {

/// Notices when files are written, replaced, removed or created. All paths are absolute.
class FileWatcher {
public:
    /// `onActivity` is called shortly after something has happened to a watched file or in its folder.
    explicit FileWatcher(const std::function<void()>& onActivity);

    /// The file need not exist.
    void watch(const QString& path);
    void clear();
    /// Returns the files whose size or times differ from the last call's, and renews every watch.
    QStringList takeChanged();

private:
    void addWatches(const QString& path);
    void removeWatches();

    QFileSystemWatcher m_watcher;
    QTimer m_pause;
    std::map<QString, QString> m_stamps; ///< each file's size and times, by its path
};

} // namespace clwb::ui
