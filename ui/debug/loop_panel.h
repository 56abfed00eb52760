#pragma once

#include "ui/model/debug_controller.h"
#include "ui/model/table_model.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// The loop around the step, with a row for each pass. A click goes to that pass.
class LoopPanel : public QWidget {
public:
    explicit LoopPanel(DebugController& debugger);

private:
    void refresh();
    void goToPass(const QModelIndex& index);

    DebugController& m_debugger;
    QLabel* m_title = makeLabel({}, LabelRole::Hint);
    QTableView* m_table = new QTableView;
    TableModel* m_model = new TableModel({}, this);
    std::optional<LoopTable> m_loop;
};

} // namespace clwb::ui
