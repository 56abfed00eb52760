#pragma once

#include "ui/debug/grid_view.h"
#include "ui/model/debug_controller.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// The selected variable for every work-item of the group. A click goes to that item.
class GroupPanel : public QWidget {
public:
    explicit GroupPanel(DebugController& debugger);

private:
    void refresh();

    DebugController& m_debugger;
    QLabel* m_title = makeLabel({}, LabelRole::Hint);
    GridView* m_grid;
};

} // namespace clwb::ui
