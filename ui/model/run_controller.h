#pragma once

#include "core/model/job.h"
#include "core/profile/profile.h"
#include "core/report/page.h"
#include "core/report/progress.h"
#include "core/report/replies.h"
#include "core/studies/history.h"
#include "ui/model/job_source.h"
#include "ui/model/runner_thread.h"

#include <QTimer>

#include <memory>

namespace clwb {
class ClangMissing;
class Client;
struct CallOptions;
struct ResultRange;
} // namespace clwb

namespace clwb::ui {

class BuildChecker;

/// A run goes through these states in order, and back to Idle. Stopping, starting another run, opening another
/// experiment and replacing the runner each cut that short.
enum class RunState {
    Idle,
    Running, ///< waiting for the verdict
    Judged,  ///< the verdict is in; a short pause lets the window fetch values and paint before a CPU device is timed
    Timing,  ///< the kernels run again and again, to refine the report's times
};

/// Starts and stops runs of the experiment, and holds the last run's report.
class RunController : public QObject {
    Q_OBJECT

public:
    RunController(Document& document, Devices& devices, JobSource& jobs, BuildChecker& checker);
    ~RunController() override;

    // Each of these three replaces a run that is under way.
    void run();
    /// Runs on the device with this selector first, and takes that device's results as the expectations.
    void runAgainst(const std::string& device);
    /// Runs with checks on the current device, or on Oclgrind if that is asked for or Clang is missing. `settings`
    /// holds NAME=VALUE words that change params for this run only.
    void sanitize(SanitizeMethod method = SanitizeMethod::Instrumented, const std::string& settings = {});
    /// Cancels a run. If the verdict is already in, it is kept and only the timing ends.
    void stop();

    RunState state() const { return m_state; }
    bool isRunning() const { return m_state == RunState::Running; }
    bool isTiming() const { return m_state == RunState::Judged || m_state == RunState::Timing; }

    /// Whether the latest run that was started is Oclgrind's.
    bool isOnOclgrind() const { return m_oclgrindRunner != nullptr; }

    const std::optional<Report>& report() const { return m_report; }
    /// Whether the experiment, a source or the device has changed since report() was made.
    bool isOutOfDate() const { return m_isOutOfDate; }
    /// The speed of the last run against the one before. Nothing unless both did the same work on the same device, with
    /// an edit between them.
    const std::optional<SpeedUp>& speedUp() const { return m_speedUp; }
    /// Adds the measured ceilings to report() if it was made on the same device.
    void takeCeilings(const CeilingsReply& measured);
    /// Puts the profile's bytes and float operations in place of the estimates, in each report that has these inputs.
    void takeCounts(const Profile& profile, const JobInputs& inputs);

    // These ask for the values behind report(). Only the latest request of each kind is answered, and none during a
    // run. A page is nothing if the runner that held the values has ended.
    void fetchPage(const ResultRange& range, std::function<void(std::optional<Page>)> done);
    /// A page is empty if the runner has ended.
    void fetchPages(RunnerThread::Lane lane, const std::vector<ResultRange>& ranges,
                    std::function<void(std::vector<Page>)> done);
    void findMismatch(const ResultRange& range, std::function<void(std::optional<std::uint64_t>)> done);
    /// The runner that holds the values behind report(), for other requests about them.
    RunnerThread& runner();

signals:
    void aboutToStart();
    void stateChanged();
    void progressed(const clwb::Progress& progress);
    void reportChanged();
    /// The times or ceilings in report() have changed, or the timing has ended.
    void timingChanged();
    void outOfDateChanged();
    /// A run that was not sanitized has ended, and so has its timing.
    void ran(const clwb::HistoryEntry& entry);

private:
    using Request = std::function<Report(Client&, const Job&, const CallOptions&)>;

    void setState(RunState state);
    /// If the request throws ClangMissing, `withoutClang` is called in place of taking a verdict.
    void start(Request request, bool underOclgrind = false, std::function<void(const ClangMissing&)> withoutClang = {});
    void takeVerdict(Report report, JobInputs inputs);
    void continueTiming();
    void takeTiming(Report report);
    /// Ends the timing. If a timed kernel is still running after `grace`, its runner is killed.
    void abandonTiming(std::chrono::milliseconds grace);
    void endTiming();
    void recordRun();
    void applyProfiles();
    void updateOutOfDate(const JobInputs& inputs);
    void giveDiagnosticsToChecker();
    void leaveRunner();
    void reset();

    Document& m_document;
    Devices& m_devices;
    JobSource& m_jobs;
    BuildChecker& m_checker;
    RunState m_state = RunState::Idle;
    QTimer m_timingStart; ///< active only in the state Judged
    std::optional<Report> m_report;
    JobInputs m_reportInputs;
    bool m_isOutOfDate = false;
    HistoryEntry m_entry;                        ///< of the latest run that was started
    std::optional<HistoryEntry> m_previousEntry; ///< of the latest run that succeeded and was timed
    Report m_previousReport;                     ///< only the results and inputs of that run
    std::optional<SpeedUp> m_speedUp;
    std::map<std::size_t, Profile> m_profiles; ///< by step
    JobInputs m_profileInputs;
    std::unique_ptr<RunnerThread> m_oclgrindRunner; ///< only while the latest run is Oclgrind's
};

} // namespace clwb::ui
