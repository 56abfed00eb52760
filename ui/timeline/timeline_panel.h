#pragma once

#include "ui/model/document.h"
#include "ui/model/run_controller.h"

#include <QWidget>

namespace clwb::ui {

/// The last run's timeline, with its legend and buttons.
class TimelinePanel : public QWidget {
public:
    TimelinePanel(RunController& runs, Document& document);
};

/// Asks for a file, and writes the last run's Chrome trace to it.
void exportTrace(RunController& runs, Document& document, QWidget* parent);

} // namespace clwb::ui
