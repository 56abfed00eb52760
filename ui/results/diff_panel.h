#pragma once

#include "ui/results/diff_table.h"

#include <QComboBox>
#include <QStackedWidget>

namespace clwb::ui {

class ResultActions;

/// One result's values against the host's.
class DiffPanel : public QWidget {
public:
    explicit DiffPanel(Session& session);

    /// From the selected row on, wrapping around.
    void goToMismatch(bool forward);

    DiffModel& model() const { return *m_model; }
    ResultActions& commands() const { return *m_actions; }
    const DiffTable& table() const { return *m_table; }
    /// Selects a scalar's row.
    void goTo(std::uint64_t index);

private:
    void showReport();
    void nameResults();
    void showResult();
    void showNote();
    void showMode(int mode);
    void search(std::uint64_t from, bool forward, bool mayWrap);

    Session& m_session;
    DiffModel* m_model;
    DiffTable* m_table;
    ResultActions* m_actions;
    QWidget* m_controls = new QWidget;
    QComboBox* m_chooser = new QComboBox;
    QComboBox* m_mode = new QComboBox;
    QStackedWidget* m_views = new QStackedWidget;
    QToolButton* m_previous;
    QToolButton* m_next;
    QLabel* m_note = makeLabel({}, LabelRole::Hint);
};

} // namespace clwb::ui
