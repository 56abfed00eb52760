#pragma once

#include "core/studies/memory_study.h"
#include "ui/model/measurements.h"
#include "ui/model/table_model.h"
#include "ui/model/workspace.h"
#include "ui/style/task_bar.h"

#include <QComboBox>

namespace clwb::ui {

class Plot;

/// Measures each way of making a buffer on the current device, and applies the fastest to a buffer of the experiment.
class MemoryPage : public QWidget {
public:
    MemoryPage(Workspace& workspace, Measurements& measurements);
    ~MemoryPage() override;

    void start();

private:
    QWidget* makeAdvice();
    void measureNext();
    void finish();
    void showPlot();
    void showBuffers();
    void showAdvice();
    /// The size of the chosen buffer, if its sizes are valid.
    std::optional<std::uint64_t> chosenBytes() const;
    /// The fastest point that suits the chosen buffer, or null.
    const MemoryPoint* bestPoint() const;

    Workspace& m_workspace;
    Measurements& m_measurements;
    std::unique_ptr<RunnerThread> m_runner;
    std::vector<MemoryRequest> m_requests;
    MemoryStudy m_study;
    TaskBar* m_task = new TaskBar("measureMemory", tr("Measure"));
    Plot* m_plot;
    QComboBox* m_largest = new QComboBox;
    QComboBox* m_measure = new QComboBox;
    QComboBox* m_buffer = new QComboBox;
    TableModel* m_ranking = new TableModel({tr("Strategy"), tr("Trip"), {}}, this);
    QLabel* m_best = makeLabel({}, LabelRole::Heading);
    QLabel* m_meaning = makeLabel({}, LabelRole::Hint);
    QLabel* m_findings = makeLabel({}, LabelRole::Hint);
    QPushButton* m_apply = new QPushButton(tr("Apply the fastest"));
    QToolButton* m_export;
};

} // namespace clwb::ui
