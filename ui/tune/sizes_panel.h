#pragma once

#include "ui/tune/study_panel.h"

#include <QComboBox>

namespace clwb::ui {

class Plot;

/// The device against the host, as a param doubles.
class SizesPanel : public StudyPanel {
public:
    SizesPanel(Workspace& workspace, Measurements& measurements);

    void start() override;

private:
    void showParams();
    void showSweep(SizeSweep sweep);
    void clear() override { showSweep({}); }
    void showAgain() override { showSweep(m_sweep); }
    std::string exported(bool asJson) const override;

    SizeSweep m_sweep;
    QComboBox* m_param = new QComboBox;
    Plot* m_times;
    Plot* m_rates;
};

} // namespace clwb::ui
