#pragma once

#include "core/client/runner_command.h"
#include "core/model/job.h"
#include "core/plan/plan.h"
#include "core/report/device_listing.h"
#include "core/report/page.h"
#include "core/report/progress.h"
#include "core/studies/history.h"
#include "ui/model/document.h"
#include "ui/model/remote_hosts.h"

#include <QTimer>

namespace clwb {
class Client;
struct CallOptions;
struct ResultRange;

} // namespace clwb

namespace clwb::ui {

class RunnerThread;

/// What the panels share: the document, the devices, and what the runner has said about them. Every edit is built and
/// checked in the background shortly after it.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(const RunnerCommand& runner);
    ~Session() override;

    Document& document() { return m_document; }
    const Experiment& experiment() const { return m_document.experiment(); }

    /// This machine's. Nothing until the drivers have answered.
    const std::optional<DeviceListing>& listing() const { return m_listing; }
    RemoteHosts& remoteHosts() { return m_remoteHosts; }
    /// Where the kernels run: empty for this machine. Only the user's choice of a device sets it, and never a file.
    const std::string& host() const { return m_host; }
    /// Those of host().
    const std::vector<DeviceSummary>& devices() const { return m_devices; }
    /// Lists the devices again with their image formats, unless that has been done.
    void completeListing();
    /// Replaces the runner by one with these variables set too, and lists the devices again.
    void rescan(const std::map<std::string, std::string>& environment);
    /// The first queue's, as an index into devices().
    std::optional<std::size_t> currentDevice() const;
    /// A selector for currentDevice(), or empty.
    std::string currentSelector() const;
    /// For this machine if `host` is empty.
    RunnerCommand commandFor(const std::string& host) const;
    /// A runner of its own for a long measurement, so that checks and the last run's values are left alone. It stops
    /// the run and any other measurement, which would disturb it.
    std::unique_ptr<RunnerThread> beginMeasurement();
    /// Null while the queues cannot be made.
    const DeviceSummary* deviceOfQueue(std::size_t queue) const;
    /// Edits the experiment if it names a device, and otherwise only sets the preferred one.
    void chooseDevice(const std::string& host, std::size_t index);
    /// A selector, for experiments that name no device. It is passed over while no device matches.
    const std::string& preferredDevice() const { return m_preferredDevice; }
    void setPreferredDevice(std::string selector);
    /// The strictest sub-buffer alignment of the experiment's devices.
    std::uint64_t alignmentBytes() const;
    Target target() const { return {alignmentBytes(), m_records}; }

    /// Of the latest source that built.
    const std::vector<KernelSignature>& kernels() const { return m_kernels; }
    const std::optional<BuildResult>& build() const { return m_build; }
    /// The latest check's, and the last run's until that is out of date.
    const std::vector<Diagnostic>& problems() const { return m_problems; }
    bool isChecking() const { return m_isChecking; }

    /// Replaces the buffers and steps by a proposal for this kernel. Throws a Failure.
    void propose(const std::string& kernel);
    /// Adds a reference to start from. Throws a Failure while the experiment is not valid.
    void addReference();

    void run();
    /// Runs on the device with this selector first, and takes its results as the expectations.
    void runAgainst(const std::string& device);
    /// Runs under Oclgrind, with these NAME=VALUE words for this run only.
    void sanitize(const std::string& settings = {});
    /// Ends a run, or the timing after it, which keeps its verdict.
    void stop();
    void stopAll();
    bool isMeasuring() const { return m_measurements > 0; }
    void setColdCache(bool cold) { m_coldCache = cold; }
    void setRunOnEdit(bool enabled) { m_runOnEdit = enabled; }
    /// Until the verdict.
    bool isRunning() const { return m_isRunning; }
    /// After the verdict, while report()'s times are being refined.
    bool isTiming() const { return m_isTiming; }
    /// Against the run before, if that did the same work on the same device, and something has been edited since.
    const std::optional<SpeedUp>& speedUp() const { return m_speedUp; }
    /// Adds them to report(), if that is of their device.
    void takeCeilings(const Report& measured);

    /// The experiment as it is now, for any thread to complete with its data files. Both steps throw a Failure.
    std::function<Job()> prepareJob();
    /// Builds again, with the compiled code. Only the latest request is answered.
    void compile(std::function<void(Report)> done);
    const std::optional<Report>& report() const { return m_report; }
    /// Whether the experiment, a source or the device differs from what report() is of.
    bool isOutOfDate() const { return m_isOutOfDate; }

    // Of report(). Only the latest request of each kind is answered. A page is nothing once the runner is gone.
    void fetchPage(const ResultRange& range, std::function<void(std::optional<Page>)> done);
    void findMismatch(const ResultRange& range, std::function<void(std::optional<std::uint64_t>)> done);

    /// For other requests about report()'s values.
    RunnerThread& runner() { return m_sanitizer ? *m_sanitizer : *m_runner; }

signals:
    /// The listing, or the current device.
    void devicesChanged();
    /// kernels(), build() or problems().
    void checked();
    /// Before a run takes the experiment, so that a form can commit what is being typed.
    void aboutToRun();
    /// To whoever has a runner from beginMeasurement().
    void measurementsMustStop();
    void measuringChanged();
    void runningChanged();
    void progressed(const clwb::Progress& progress);
    void reportChanged();
    /// isTiming(), or the times or ceilings in report().
    void timingChanged();
    /// A run on a real device is over, with its timing.
    void ran(const clwb::HistoryEntry& entry);
    void outOfDateChanged();

private:
    /// What a report depends on.
    struct Inputs {
        Experiment experiment;
        std::vector<std::string> sources;
        std::string host;
        std::string device;
        std::map<std::string, std::string> environment;
        int diskVersion = 0;

        bool operator==(const Inputs&) const = default;
    };

    Inputs inputs() const;
    Job job();
    void start(std::function<Report(Client&, const Job&, const CallOptions&)> how, bool simulates = false);
    void followBuild(const std::vector<KernelSignature>& before);
    std::string deviceOverride() const;
    std::unique_ptr<RunnerThread> makeRunner(const std::string& host) const;
    /// Starts afresh there: the last run's values end with their runner.
    void moveTo(const std::string& host);
    void updateDevices();
    void listDevices();
    void onReplaced();
    void onEdited();
    void check();
    void takeCheck(const Report& report);
    void takeRun(Report report, Inputs ranOn);
    void continueTiming();
    void takeTiming(Report report);
    void endTiming();
    /// A pass that is still under way after `patience` ends with its runner.
    void abandonTiming(std::chrono::milliseconds patience);
    void takeBuild(const Report& report);
    void updateProblems();
    void setRunning(bool running);

    RunnerCommand m_command;
    std::map<std::string, std::string> m_environment;
    bool m_listsFormats = false;
    Document m_document;
    std::optional<DeviceListing> m_listing;
    RemoteHosts m_remoteHosts;
    std::string m_host;
    std::vector<DeviceSummary> m_devices;
    std::string m_preferredDevice;
    std::vector<KernelSignature> m_kernels;
    std::vector<RecordType> m_records;
    std::optional<BuildResult> m_build;
    std::vector<Diagnostic> m_checkDiagnostics;
    std::vector<Diagnostic> m_problems;
    std::optional<Diagnostic> m_proposalFailure;
    std::optional<Report> m_report;
    Inputs m_reportInputs;
    Inputs m_latestInputs;
    bool m_isOutOfDate = false;
    bool m_isChecking = false;
    bool m_isRunning = false;
    int m_measurements = 0;
    bool m_isTiming = false;
    bool m_coldCache = false;
    bool m_runOnEdit = false;
    bool m_wasEdited = false;
    HistoryEntry m_entry;                   ///< of the run under way
    std::optional<HistoryEntry> m_previous; ///< of the latest that was timed
    std::optional<SpeedUp> m_speedUp;
    QTimer m_pause;
    QTimer m_timingDelay;
    QTimer m_timingPatience;
    std::unique_ptr<RunnerThread> m_runner;
    std::unique_ptr<RunnerThread> m_lister;    ///< of this machine's devices, while m_runner is remote
    std::unique_ptr<RunnerThread> m_sanitizer; ///< while the last run is Oclgrind's, whose runner has no other device
};

} // namespace clwb::ui
