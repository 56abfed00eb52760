#pragma once

#include "ui/model/measurements.h"
#include "ui/model/workspace.h"

#include <QTabWidget>

namespace clwb::ui {

class StudyPanel;

/// The measurements that take many runs of the experiment.
class TunePage : public QTabWidget {
public:
    enum class Study { Tuning, Sizes, AllDevices };

    TunePage(Workspace& workspace, Measurements& measurements);

    /// Shows the study's tab, and starts the study.
    void start(Study study);
    StudyPanel& current() const;
};

} // namespace clwb::ui
