#include "ui/model/document.h"
#include "ui/style/strings.h"

#include <QDateTime>
#include <QDir>
#include <QFileInfo>
#include <QFileSystemWatcher>
#include <QTimer>

#include <algorithm>

namespace clwb::ui {

QString Document::stampOf(const std::string& name) const {
    const QFileInfo file(QDir(m_state.folder), qt(portablePath(name).string()));
    return file.exists() ? QStringLiteral("%1 %2").arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch())
                         : QString();
}

void Document::watch(const std::string& name) {
    if ((!isOnDisk() && !portablePath(name).is_absolute()) || !m_stamps.emplace(name, stampOf(name)).second)
        return;
    if (!m_watcher) {
        m_watcher = new QFileSystemWatcher(this);
        auto* pause = new QTimer(this); // an editor may save in several steps
        pause->setSingleShot(true);
        pause->setInterval(100);
        connect(m_watcher, &QFileSystemWatcher::fileChanged, pause, qOverload<>(&QTimer::start));
        connect(m_watcher, &QFileSystemWatcher::directoryChanged, pause, qOverload<>(&QTimer::start));
        connect(pause, &QTimer::timeout, this, &Document::refreshFromDisk);
    }
    // Most editors replace a file, which ends a watch on the file itself.
    const QFileInfo file(QDir(m_state.folder), qt(portablePath(name).string()));
    for (const QString& watched : {file.absoluteFilePath(), file.absolutePath()})
        if (QFileInfo::exists(watched))
            m_watcher->addPath(watched);
}

void Document::refreshFromDisk() {
    std::vector<std::string> changed;
    for (const auto& [name, stamp] : m_stamps)
        if (stampOf(name) != stamp)
            changed.push_back(name);
    for (const std::string& name : changed) {
        m_stamps.erase(name);
        watch(name);
        const auto source = std::ranges::find(m_state.sources, name, &OpenSource::name);
        if (name == path().toStdString()) {
            m_state.experimentIsInConflict = true;
            try {
                if (experiment() == m_state.savedExperiment) {
                    adopt(loadExperiment(name));
                    m_state.experimentIsInConflict = false;
                }
            } catch (const Failure&) {
                // It may be half edited. What is open stays, and saving over the file asks first.
            }
        } else if (source == m_state.sources.end()) {
            ++m_diskVersion;
        } else if (const OpenSource disk = OpenSource::read(name, source->role, m_state.folder); !disk.exists) {
            source->exists = false;
            source->savedText.clear(); // the text here is now the only copy
        } else if (disk.text != source->savedText || !source->error.empty()) {
            source->isInConflict = true;
            if (!source->isModified() || disk.text == source->text)
                resolveConflict(source->id, true);
        }
    }
    if (!changed.empty()) {
        emit sourceChanged();
        emit stateChanged();
    }
}

void Document::resolveConflict(int id, bool takeDisksText) {
    OpenSource& source = *std::ranges::find(m_state.sources, id, &OpenSource::id);
    OpenSource disk = OpenSource::read(source.name, source.role, m_state.folder);
    disk.id = id;
    if (!takeDisksText)
        disk.text = source.text;
    source = std::move(disk);
    m_diskVersion += source.role == OpenSource::Role::Header ? 1 : 0;
    emit sourceChanged();
    emit stateChanged();
}

bool Document::hasConflict() const {
    return (m_state.experimentIsInConflict && experiment() != m_state.savedExperiment) ||
           std::ranges::any_of(sources(), &OpenSource::isInConflict);
}

} // namespace clwb::ui
