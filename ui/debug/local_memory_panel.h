#pragma once

#include "ui/debug/grid_view.h"
#include "ui/model/debug_controller.h"
#include "ui/style/widgets.h"

#include <QComboBox>

namespace clwb::ui {

/// A local array as the work-item sees it. A click goes to the step that wrote the element.
class LocalMemoryPanel : public QWidget {
public:
    explicit LocalMemoryPanel(DebugController& debugger);

private:
    void refresh();

    DebugController& m_debugger;
    QLabel* m_title = makeLabel({}, LabelRole::Hint);
    QComboBox* m_chooser = new QComboBox;
    GridView* m_grid;
    QString m_chosenName; ///< of the array that the user chose last
};

} // namespace clwb::ui
