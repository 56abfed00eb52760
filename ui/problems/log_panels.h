#pragma once

#include "ui/model/run_controller.h"

class QWidget;

namespace clwb::ui {

/// What the kernels and the reference of the last run printed.
QWidget* makeOutputPanel(RunController& runs);

/// The driver's own log of the latest build.
QWidget* makeBuildLogPanel(BuildChecker& checker);

} // namespace clwb::ui
