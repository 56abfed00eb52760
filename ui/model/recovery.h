#pragma once

#include "ui/model/document.h"

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

namespace clwb::ui {

/// Keeps a copy of a document's unsaved work, in a folder of this window's own that it holds a lock on.
class Recovery : public QObject {
public:
    /// The unsaved work of a window that was killed. While this value exists, its lock keeps other windows from
    /// offering the same work.
    struct Orphan {
        QString folder;
        QDateTime time;
        DocumentState state;
        std::shared_ptr<QLockFile> lock;
    };

    /// `showProblem` is called with the reason when a backup fails, and with an empty text once one succeeds again.
    Recovery(Document& document, std::function<void(const QString&)> showProblem);

    /// The newest first. One that cannot be read, or is of a newer format, is left alone.
    static std::vector<Orphan> findOrphans();
    static void discard(const Orphan& orphan);
    void restore(const Orphan& orphan);
    /// Removes this window's copy, once the user has saved or discarded the work.
    void forget();

private:
    bool backUp();

    Document& m_document;
    std::function<void(const QString&)> m_showProblem;
    QString m_folder;
    std::unique_ptr<QLockFile> m_lock;
    QTimer m_delay;
    bool m_hasFailed = false;
};

} // namespace clwb::ui
