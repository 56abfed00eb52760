#pragma once

#include "ui/model/session.h"

#include <QTabWidget>

namespace clwb::ui {

class StudyPanel;

/// The measurements that take many runs of the experiment.
class TunePage : public QTabWidget {
public:
    enum class Study { Tuning, Sizes, AllDevices };

    explicit TunePage(Session& session);

    /// Shows it, and starts it.
    void start(Study study);
    StudyPanel& current() const;
};

} // namespace clwb::ui
