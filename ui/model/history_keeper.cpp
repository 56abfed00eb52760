#include "ui/model/history_keeper.h"

#include "ui/model/strings.h"

#include <QStandardPaths>

namespace clwb::ui {

HistoryKeeper::HistoryKeeper(Document& document, RunController& runs, QObject* parent)
    : QObject(parent),
      m_history((QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/history").toStdString()) {
    const auto subject = [&document] { return (document.state().folder + "/" + document.name()).toStdString(); };
    connect(&document, &Document::replaced, this, [=, this] {
        m_subject = subject();
        emit changed();
    });
    connect(&document, &Document::stateChanged, this, [subject, &document, this] {
        std::map<std::string, std::string> renamed;
        for (const OpenSource& source : document.sources())
            if (const std::string old = std::exchange(m_names[source.id], source.name); !old.empty())
                renamed[old] = source.name;
        if (const std::string old = std::exchange(m_subject, subject());
            old != m_subject) { // Save As has moved the document
            m_history.move(old, m_subject, renamed);
            emit changed();
        }
    });
    connect(&runs, &RunController::ran, this, &HistoryKeeper::addRun);
}

void HistoryKeeper::addRun(const HistoryEntry& entry) {
    constexpr std::size_t pruneEveryBytes = 1 << 20, bytesPerEntry = pruneEveryBytes / 32;
    try {
        m_history.add(m_subject, entry);
        m_problem.clear();
    } catch (const std::runtime_error& error) {
        m_problem = tr("The last run could not be kept: %1").arg(qt(error.what()));
    }
    m_bytesSincePruning += bytesPerEntry;
    for (const SourceFile& source : entry.sources)
        m_bytesSincePruning += source.text.size();
    if (m_bytesSincePruning > pruneEveryBytes) {
        m_bytesSincePruning = 0;
        m_history.prune();
    }
    emit changed();
}

} // namespace clwb::ui
