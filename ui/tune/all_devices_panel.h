#pragma once

#include "ui/tune/study_panel.h"

namespace clwb::ui {

/// The experiment on every device, as one table.
class AllDevicesPanel : public StudyPanel {
public:
    AllDevicesPanel(Workspace& workspace, Measurements& measurements);

    void start() override;

private:
    void showList(RunList list);
    void clear() override { showList({}); }
    void showAgain() override { showList(m_list); }
    std::string exported(bool asJson) const override;

    RunList m_list;
};

} // namespace clwb::ui
