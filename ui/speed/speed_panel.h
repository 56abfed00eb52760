#pragma once

#include "ui/model/session.h"
#include "ui/style/task_bar.h"

#include <QComboBox>

namespace clwb::ui {

class Plot;

/// One launch's samples and rates, and where the launches lie under the device's ceilings.
class SpeedPanel : public QWidget {
public:
    explicit SpeedPanel(Session& session);
    ~SpeedPanel() override;

    void measureCeilings();

private:
    void refresh();
    void showSamples(const Report& report, const KernelTiming* kernel);
    void showRoofline(const Report& report);
    void showCeilings(const QString& problem = {});

    Session& m_session;
    std::unique_ptr<RunnerThread> m_runner;
    QComboBox* m_kernel = new QComboBox;
    QLabel* m_facts = makeLabel({}, LabelRole::Hint);
    TaskBar* m_task = new TaskBar("measureCeilings", tr("Measure ceilings"));
    Plot* m_samples;
    Plot* m_roofline;
};

} // namespace clwb::ui
