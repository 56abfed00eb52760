#pragma once

#include "ui/model/session.h"

#include <QWidget>

namespace clwb::ui {

/// The last run's timeline, with its legend and buttons.
class TimelinePanel : public QWidget {
public:
    explicit TimelinePanel(Session& session);
};

/// Asks for a file, and writes the last run's Chrome trace to it.
void exportTrace(Session& session, QWidget* parent);

} // namespace clwb::ui
