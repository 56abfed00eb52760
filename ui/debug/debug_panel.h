#pragma once

#include "ui/debug/debug_commands.h"
#include "ui/model/table_model.h"
#include "ui/style/widgets.h"

#include <QLineEdit>
#include <QSlider>

namespace clwb::ui {

/// The step that is shown: the controls that move it, the call stack, the variables, and its accesses to memory.
class DebugPanel : public QWidget {
public:
    DebugPanel(DebugController& debugger, DebugCommands& commands);

private:
    QLayout* makeStepButtons();
    QWidget* makePlace();
    QWidget* makeDetails();
    void goToTypedItem();
    void showPlace();
    void showStack();
    void showAccesses();
    void showState();
    void selectAccess();

    DebugController& m_debugger;
    DebugCommands& m_commands;
    QWidget* m_place = nullptr;
    QWidget* m_details = nullptr;
    QLineEdit* m_item = new QLineEdit;
    QLabel* m_launch = makeLabel({}, LabelRole::Hint);
    QSlider* m_slider = new QSlider(Qt::Horizontal);
    QLabel* m_stepNumber = makeLabel();
    QLabel* m_faults = makeLabel({}, LabelRole::Error);
    QLabel* m_remark = makeLabel({}, LabelRole::Hint);
    ListView* m_stack;
    TableModel* m_stackModel;
    ListView* m_accesses;
    TableModel* m_accessModel;
};

} // namespace clwb::ui
