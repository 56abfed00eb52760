#pragma once

#include "ui/model/document.h"
#include "ui/results/diff_table.h"

#include <QComboBox>
#include <QStackedWidget>

namespace clwb::ui {

class DebugController;
class ResultActions;

/// Shows one result's values beside the values that the host expects.
class DiffPanel : public QWidget {
public:
    DiffPanel(RunController& runs, Document& document, DebugController& debugger);

    /// Selects the next or previous mismatch from the selected row, wrapping around at the ends.
    void goToMismatch(bool forward);

    DiffModel& model() const { return *m_model; }
    ResultActions& commands() const { return *m_actions; }
    const DiffTable& table() const { return *m_table; }
    /// Selects a scalar's row.
    void goTo(std::uint64_t index);
    /// Likewise, in one of Report::arrays().
    void goToValue(std::size_t array, std::uint64_t scalar);

private:
    void showReport();
    void nameResults();
    void showResult(bool selectsMismatch = true);
    void showNote();
    void showMode(int mode);
    void search(std::uint64_t from, bool forward, bool mayWrap);

    RunController& m_runs;
    Document& m_document;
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
