#pragma once

#include "ui/model/session.h"

#include <QWidget>

namespace clwb::ui {

/// The ICD files that were found and what came of each, and the variables that the runner is started with.
class DriversView : public QWidget {
public:
    explicit DriversView(Session& session);
};

} // namespace clwb::ui
