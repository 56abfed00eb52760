#pragma once

#include "ui/tune/study_panel.h"

namespace clwb::ui {

class Form;
class TuneMap;

/// The values to try, and how each point did.
class TuningPanel : public StudyPanel {
public:
    TuningPanel(Workspace& workspace, Measurements& measurements);

    void start() override;

private:
    void applyBest();
    void compareSelected();
    QWidget* makeForm();
    void showTuning(Tuning tuning);
    void showApplied();
    void enableCompare();
    void clear() override { showTuning({}); }
    void showAgain() override { showTuning(m_tuning); }
    std::string exported(bool asJson) const override;

    Tuning m_tuning;
    TuneMap* m_map;
    QPushButton* m_apply = new QPushButton;
    QPushButton* m_compare = new QPushButton(tr("Compare"));
};

} // namespace clwb::ui
