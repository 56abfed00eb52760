#pragma once

#include "ui/model/run_controller.h"

#include <QSplitter>

namespace clwb::ui {

/// The last run's OpenCL objects as a tree, and what the driver said of the selected one.
class ObjectsView : public QSplitter {
public:
    explicit ObjectsView(RunController& runs);
};

} // namespace clwb::ui
