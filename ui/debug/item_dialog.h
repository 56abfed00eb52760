#pragma once

#include "ui/model/debug_controller.h"

#include <QDialog>

namespace clwb::ui {

/// Asks for a work-item, with its launch and pass if there are several, and starts debugging it.
class ItemDialog : public QDialog {
public:
    ItemDialog(DebugController& debugger, const Experiment& experiment, QWidget* parent);

    /// What to tell a user whose text parseItem() refuses.
    static QString howToNameAnItem();
};

} // namespace clwb::ui
