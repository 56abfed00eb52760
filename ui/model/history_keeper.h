#pragma once

#include "ui/model/document.h"
#include "ui/model/run_controller.h"

namespace clwb::ui {

/// Adds each of a session's runs to the user's history, under the document's folder and name.
class HistoryKeeper : public QObject {
    Q_OBJECT

public:
    HistoryKeeper(Document& document, RunController& runs, QObject* parent);

    /// The document's runs, the newest first.
    std::vector<std::filesystem::path> files() const { return m_history.filesOf(m_subject); }
    /// Why the last run could not be kept, if it could not.
    const QString& problem() const { return m_problem; }

signals:
    void changed();

private:
    void addRun(const HistoryEntry& entry);

    History m_history;
    std::string m_subject;              ///< the folder and name that the runs are stored under
    std::map<int, std::string> m_names; ///< of the open sources, by id
    QString m_problem;
    std::size_t m_bytesSincePruning = SIZE_MAX / 2; ///< starts high, so that the first run prunes the history
};

} // namespace clwb::ui
