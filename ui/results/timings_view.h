#pragma once

#include "ui/model/run_controller.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// Each command's time in the last run, as a number and as a bar.
class TimingsView : public ListView {
public:
    explicit TimingsView(RunController& runs);

protected:
    void resizeEvent(QResizeEvent* event) override;
};

} // namespace clwb::ui
