#pragma once

#include "core/studies/tuner.h"
#include "ui/tune/study_panel.h"
#include <QCheckBox>
#include <QSpinBox>

namespace clwb::ui {

class Form;
class Plot;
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
    QWidget* makeCharts();
    void saveBest();
    std::vector<OtherRunner> otherRunners() const;
    void showTuning(Tuning tuning);
    void showApplied();
    void enableCompare();
    void clear() override { showTuning({}); }
    void showAgain() override { showTuning(m_tuning); }
    std::string exported(bool asJson) const override;

    Tuning m_tuning;
    TuneMap* m_map;
    Plot* m_progress;
    Plot* m_influences;
    QSpinBox* m_runners = new QSpinBox;
    QCheckBox* m_resumes = new QCheckBox(tr("Resume if unfinished"));
    QPushButton* m_save = new QPushButton(tr("Save best…"));
    QPushButton* m_apply = new QPushButton;
    QPushButton* m_compare = new QPushButton(tr("Compare"));
};

} // namespace clwb::ui
