#pragma once

#include "ui/model/debug_controller.h"
#include "ui/model/document.h"
#include "ui/model/run_controller.h"
#include "ui/results/diff_table.h"

#include <QAction>

namespace clwb::ui {

/// The commands that debug, pin, copy and save the result that is shown.
class ResultActions : public QObject {
public:
    ResultActions(RunController& runs, Document& document, DebugController& debugger, DiffModel& model,
                  DiffTable& table);

    /// Debugs the selected value.
    QAction* debugThis() const { return m_debugThis; }
    /// The other commands.
    const QList<QAction*>& all() const { return m_all; }

private:
    QAction* add(const char* name, const QString& text, const std::function<void()>& action);
    /// Calls `make` on the runner's thread and passes its bytes to `done`. A Failure is shown under `title` instead.
    void fetch(const QString& title, std::function<std::string(Client&, const CallOptions&)> make,
               std::function<void(const std::string&)> done);
    void fetchNpy(const QString& title, std::function<void(const std::string&)> done);
    void goToIndex();
    void copy() const;
    void pin();
    void saveCsv();
    /// In the format that the chosen name ends with.
    void saveValues(const QString& ending, const QStringList& filters);

    RunController& m_runs;
    Document& m_document;
    DiffModel& m_model;
    DiffTable& m_table;
    QAction* m_debugThis;
    QList<QAction*> m_all;
};

} // namespace clwb::ui
