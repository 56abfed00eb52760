#include "ui/tune/tune_page.h"

#include "ui/tune/all_devices_panel.h"
#include "ui/tune/sizes_panel.h"
#include "ui/tune/tuning_panel.h"

namespace clwb::ui {

TunePage::TunePage(Workspace& workspace, Measurements& measurements) {
    setObjectName("tuneTabs");
    addTab(new TuningPanel(workspace, measurements), tr("Variants"));
    addTab(new SizesPanel(workspace, measurements), tr("Sizes"));
    addTab(new AllDevicesPanel(workspace, measurements), tr("All devices"));
}

StudyPanel& TunePage::current() const {
    return *static_cast<StudyPanel*>(currentWidget());
}

void TunePage::start(Study study) {
    setCurrentIndex(static_cast<int>(study));
    current().start();
}

} // namespace clwb::ui
