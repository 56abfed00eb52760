#pragma once

#include "ui/results/diff_table.h"

#include <QAction>

namespace clwb::ui {

/// What can be done with the result that is shown.
class ResultActions : public QObject {
public:
    ResultActions(Session& session, DiffModel& model, DiffTable& table);

    const QList<QAction*>& all() const { return m_all; }

private:
    QAction* add(const char* name, const QString& text, const std::function<void()>& action);
    /// Calls `done` with what `make` gives on the runner's thread, or tells the user why it gave nothing.
    void fetch(const QString& title, std::function<std::string(Client&, const CallOptions&)> make,
               std::function<void(const std::string&)> done);
    void fetchNpy(const QString& title, std::function<void(const std::string&)> done);
    void goToIndex();
    void copy() const;
    void pin();
    void saveCsv();
    void savePicture();

    Session& m_session;
    DiffModel& m_model;
    DiffTable& m_table;
    QList<QAction*> m_all;
};

} // namespace clwb::ui
