#pragma once

#include "ui/model/devices.h"

#include <QWidget>

namespace clwb::ui {

/// The ICD files that were found and whether each one loaded, and the variables that the runner is started with.
class DriversView : public QWidget {
public:
    explicit DriversView(Devices& devices);
};

} // namespace clwb::ui
