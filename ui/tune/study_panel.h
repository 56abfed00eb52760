#pragma once

#include "core/studies/sweeps.h"
#include "ui/model/measurements.h"
#include "ui/model/runner_thread.h"
#include "ui/model/table_model.h"
#include "ui/model/workspace.h"
#include "ui/style/task_bar.h"

namespace clwb::ui {

/// What the sweeps share: Start and Stop, a runner of their own, a live table, the findings and the export.
class StudyPanel : public QWidget {
public:
    virtual void start() = 0;
    void stop();
    bool isBusy() const { return m_runner != nullptr; }
    void exportStudy();

protected:
    /// `name` is the Start button's object name, and the prefix of the other widgets' names.
    StudyPanel(Workspace& workspace, Measurements& measurements, const char* name, const QString& startText,
               const QString& emptyText);

    /// Calls `work(client, job, options, onUpdate)` on the runner's thread, and calls `show` on the window's thread
    /// with each update and with the final study.
    template <class Study, class Work>
    void launch(Work work, std::function<void(Study)> show) {
        const std::function<Job()> makeJob = begin();
        if (!makeJob)
            return;
        show({});
        const auto relay = [this, show, runner = m_runner.get(), number = m_number](const Study& study) {
            runner->post([=, this] {
                if (number != m_number)
                    return;
                m_task->showBusy(QString::fromStdString(study.stage) + "…",
                                 static_cast<std::size_t>(1000 * study.fraction), 1000);
                show(study);
            });
        };
        m_runner->submit(
            RunnerThread::Lane::Run,
            [=](Client& client, const CallOptions& options) -> std::pair<Study, std::vector<Diagnostic>> {
                try {
                    return {work(client, makeJob(), options, OnUpdate<Study>(relay)), {}};
                } catch (const Failure& failure) {
                    return {{}, {failure.diagnostic}};
                }
            },
            [this, show](std::pair<Study, std::vector<Diagnostic>> answer) {
                if constexpr (requires { answer.first.diagnostics; })
                    answer.second.insert(answer.second.end(), answer.first.diagnostics.begin(),
                                         answer.first.diagnostics.end());
                end(answer.second);
                show(std::move(answer.first));
            });
    }

    /// `statuses` has one for each row below the header.
    void showTable(const Table& table, const std::vector<Status>& statuses, const std::string& findings);
    /// Forgets what was found, since another experiment has been opened.
    virtual void clear() = 0;
    virtual void showAgain() = 0;
    bool isOutOfDate() const { return m_isOutOfDate; }
    virtual std::string exported(bool asJson) const = 0;

    /// Edits the experiment without marking the findings as out of date.
    void editAndStayCurrent(const QString& label, const Document::Change& change);

    Workspace& m_workspace;
    Measurements& m_measurements;
    TaskBar* m_task;
    ListView* m_table;
    QHBoxLayout* m_body = new QHBoxLayout;

private:
    /// Starts a measurement, and returns the function that makes its job. That is empty if the study cannot begin.
    std::function<Job()> begin();
    void end(const std::vector<Diagnostic>& problems);
    void markOutOfDate();

    std::unique_ptr<RunnerThread> m_runner;
    std::uint64_t m_number = 0;
    std::string m_device;
    bool m_isOutOfDate = false;
    TableModel* m_model = new TableModel({}, this);
    QLabel* m_findings = makeLabel();
    QToolButton* m_export;
};

} // namespace clwb::ui
