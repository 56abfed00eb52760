#pragma once

#include "ui/model/devices.h"
#include "ui/model/measurements.h"
#include "ui/model/run_controller.h"
#include "ui/style/task_bar.h"

#include <QComboBox>

namespace clwb::ui {

class Plot;

/// One launch's samples and rates, and where the launches lie under the device's ceilings.
class SpeedPanel : public QWidget {
public:
    SpeedPanel(RunController& runs, Measurements& measurements, Devices& devices);
    ~SpeedPanel() override;

    void measureCeilings();

private:
    void refresh();
    void showSamples(const Report& report, const KernelTiming* kernel);
    void showRoofline(const Report& report);
    void showCeilings(const QString& problem = {});

    RunController& m_runs;
    Measurements& m_measurements;
    Devices& m_devices;
    std::unique_ptr<RunnerThread> m_runner;
    QComboBox* m_kernel = new QComboBox;
    QLabel* m_facts = makeLabel({}, LabelRole::Hint);
    TaskBar* m_task = new TaskBar("measureCeilings", tr("Measure ceilings"));
    Plot* m_samples;
    Plot* m_roofline;
};

} // namespace clwb::ui
