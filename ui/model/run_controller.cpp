#include "ui/model/run_controller.h"

#include "core/studies/baseline.h"
#include "core/studies/sanitizing.h"
#include "ui/model/build_checker.h"
#include "ui/model/devices.h"
#include "ui/model/document.h"
#include "ui/model/runner_thread.h"

#include <QDateTime>

namespace clwb::ui {
namespace {

using Lane = RunnerThread::Lane;

constexpr std::chrono::milliseconds pauseBeforeTiming{30};
/// The runner times this long for each request, so that other requests wait no longer.
constexpr std::chrono::milliseconds timingSlice{5};
/// The window gets new times this often.
constexpr std::chrono::milliseconds timingUpdateInterval{150};
// How long a timed kernel may take to end before its runner is killed, which loses the values and the builds.
constexpr std::chrono::milliseconds graceOnStop{60};
constexpr std::chrono::milliseconds graceOnRestart{300};

/// It derives from Report so that resultOfFailure() can give it a status.
struct RunAnswer : Report {
    std::optional<ClangMissing> missingClang;
};

/// An edit to the kernel alone keeps the work. After one to the experiment's numbers, which may have been a tuning or
/// another size, only equal results show that.
bool isSameWork(const Experiment& before, const Report& reportBefore, const Experiment& after,
                const Report& reportAfter) {
    const bool hasSameNumbers =
        before.params == after.params && before.defines == after.defines && before.steps == after.steps;
    return std::ranges::equal(reportBefore.arrays(), reportAfter.arrays(), [&](const Result& a, const Result& b) {
        const double gap = std::abs(a.sum.real() - b.sum.real());
        return a.scalars() == b.scalars() && (hasSameNumbers || gap <= 1e-4 * std::abs(a.sum.real()));
    });
}

/// Whether both runs were made in the same conditions, with an edit between them.
bool showsEffectOfEdit(const HistoryEntry& before, const HistoryEntry& after) {
    return before.device == after.device && before.coldCache == after.coldCache &&
           before.run.bytes == after.run.bytes && before.run.flops == after.run.flops &&
           (before.sources != after.sources || before.experiment != after.experiment);
}

} // namespace

RunController::RunController(Document& document, Devices& devices, JobSource& jobs, BuildChecker& checker)
    : m_document(document), m_devices(devices), m_jobs(jobs), m_checker(checker) {
    m_timingStart.setSingleShot(true);
    connect(&m_timingStart, &QTimer::timeout, this, &RunController::continueTiming);
    connect(&document, &Document::replaced, this, &RunController::reset);
    connect(&devices, &Devices::aboutToReplaceRunner, this, &RunController::leaveRunner);
    connect(&jobs, &JobSource::inputsMayHaveChanged, this, &RunController::updateOutOfDate);
}

RunController::~RunController() = default;

RunnerThread& RunController::runner() {
    return m_oclgrindRunner ? *m_oclgrindRunner : m_devices.runner();
}

void RunController::setState(RunState state) {
    if (state == m_state)
        return;
    m_state = state;
    if (state != RunState::Judged)
        m_timingStart.stop();
    emit stateChanged();
}

/// Without an edit, a run can only be meant to time everything again, transfers included.
void RunController::run() {
    start([followsEdit = m_jobs.inputs() != m_reportInputs](Client& client, Job job, const CallOptions& options) {
        job.keepsBuffers = true;
        job.reusesBuffers = followsEdit;
        return client.runToVerdict(job, options);
    });
}

void RunController::runAgainst(const std::string& device) {
    start([device](Client& client, const Job& job, const CallOptions& options) {
        return clwb::runAgainst(client, job, device, options);
    });
}

void RunController::sanitize(SanitizeMethod method, const std::string& settings) {
    const auto withSettings = [settings](Request request) -> Request {
        return [settings, request = std::move(request)](Client& client, Job job, const CallOptions& options) {
            for (const std::string& setting : splitWords(settings))
                if (Expr* param = findNamed(job.experiment.params, setting.substr(0, setting.find('='))))
                    *param = setting.substr(setting.find('=') + 1);
            Report report = request(client, job, options);
            if (!settings.empty())
                report.baseline += " with " + joined(splitWords(settings));
            return report;
        };
    };
    if (method == SanitizeMethod::Oclgrind)
        return start(withSettings(sanitizeInOclgrind), true);
    start(withSettings(sanitizeOnDevice), false, [this, withSettings](const ClangMissing& missing) {
        const Request fallBack = [missing](Client& client, const Job& job, const CallOptions& options) {
            return fallBackToOclgrind(client, job, missing, options);
        };
        start(withSettings(fallBack), true);
    });
}

void RunController::start(Request request, bool underOclgrind, std::function<void(const ClangMissing&)> withoutClang) {
    emit aboutToStart();
    abandonTiming(graceOnRestart);
    runner().stop(Lane::Run);
    for (const Lane lane : {Lane::Run, Lane::Page, Lane::Search, Lane::View, Lane::Readout, Lane::Grid})
        m_devices.runner().forget(lane);
    if (m_checker.isProposing()) {
        m_checker.runAfterProposal([=, this] { start(request, underOclgrind, withoutClang); });
        return setState(RunState::Running);
    }
    // A runner that has loaded Oclgrind sees no other device, so Oclgrind gets a runner of its own.
    m_oclgrindRunner = underOclgrind ? m_devices.makeRunner({}) : nullptr;
    std::function<Job()> makeJob;
    std::optional<Failure> refusal;
    try {
        makeJob = m_jobs.prepare();
    } catch (const Failure& failure) {
        refusal = failure;
    }
    m_checker.cancelCheck();
    m_entry = {.timeMs = QDateTime::currentMSecsSinceEpoch(), .experiment = m_document.experiment()};
    for (const OpenSource& source : m_document.sources())
        m_entry.sources.push_back({source.name, source.text});
    if (refusal)
        return takeVerdict(Report::of(*refusal), m_jobs.inputs());
    runner().submit(
        Lane::Run,
        [makeJob, request = std::move(request)](Client& client, const CallOptions& options) -> RunAnswer {
            try {
                return {request(client, makeJob(), options)};
            } catch (const ClangMissing& missing) {
                return {Report::of(missing), missing};
            } catch (const Failure& failure) {
                return {Report::of(failure)};
            }
        },
        [this, inputs = m_jobs.inputs(), withoutClang = std::move(withoutClang)](RunAnswer answer) {
            if (answer.missingClang)
                withoutClang(*answer.missingClang);
            else
                takeVerdict(std::move(answer), inputs);
        },
        [this](const Progress& progress) { emit progressed(progress); });
    setState(RunState::Running);
}

void RunController::stop() {
    if (m_checker.runAfterProposal({}))
        setState(RunState::Idle);
    abandonTiming(graceOnStop);
    runner().stop(Lane::Run); // the run then answers as cancelled
}

void RunController::takeVerdict(Report report, JobInputs inputs) {
    m_reportInputs = std::move(inputs);
    m_isOutOfDate = m_jobs.inputs() != m_reportInputs;
    const bool replacesCheck = !m_isOutOfDate && report.build && !report.sanitized;
    m_report = std::move(report);
    giveDiagnosticsToChecker();
    if (replacesCheck)
        m_checker.takeBuildOfRun(*m_report);
    m_speedUp.reset();
    setState(RunState::Judged);
    emit reportChanged();
    m_checker.updateProblems();
    if (m_report->timingIsPending)
        m_timingStart.start(pauseBeforeTiming);
    else
        endTiming();
    if (!replacesCheck)
        m_checker.checkUnlessScheduled(); // after a crash or a stop, this also starts a new runner process
}

void RunController::continueTiming() {
    RunnerThread& thread = m_devices.runner();
    thread.submit(
        Lane::Timing,
        [soFar = *m_report, &thread](Client& client, const CallOptions& options) {
            // With short slices, the round trips to a remote host would take most of the time.
            const auto slice = client.host().empty() ? timingSlice : timingUpdateInterval;
            const auto end = std::chrono::steady_clock::now() + timingUpdateInterval;
            Report report = soFar;
            do
                client.refine(report, options, slice);
            while (report.timingIsPending && std::chrono::steady_clock::now() < end && !thread.hasWaitingRequest());
            return report;
        },
        [this](Report report) { takeTiming(std::move(report)); });
    setState(RunState::Timing);
}

void RunController::takeTiming(Report report) {
    if (report.status == Status::Cancelled)
        return endTiming();
    if (report.status != m_report->status) { // a kernel that fails only now and then has not passed
        m_report = std::move(report);
        giveDiagnosticsToChecker();
        emit reportChanged();
        m_checker.updateProblems();
        return endTiming();
    }
    m_report->kernels = std::move(report.kernels);
    if (!report.timingIsPending)
        return endTiming();
    emit timingChanged();
    continueTiming();
}

void RunController::abandonTiming(std::chrono::milliseconds grace) {
    if (isTiming())
        m_devices.runner().stopAfter(Lane::Timing, grace);
    endTiming();
}

void RunController::endTiming() {
    if (!isTiming())
        return;
    m_devices.runner().forget(Lane::Timing);
    setState(RunState::Idle);
    if (m_report && !m_report->sanitized && m_report->status != Status::Cancelled)
        recordRun();
    applyProfiles(); // after recordRun(), since the history tells by the bytes whether two runs did the same work
    emit timingChanged();
}

void RunController::recordRun() {
    m_report->timingIsPending = false;
    m_entry.run = RunSummary::of(*m_report);
    m_entry.device =
        m_report->devices.empty() ? "" : m_report->devices.front().name + m_report->devices.front().onHost();
    m_entry.coldCache = m_report->coldCache;
    if (exitCodeOf(m_entry.run.status) == 0 && m_entry.run.time) {
        if (m_previousEntry && showsEffectOfEdit(*m_previousEntry, m_entry) &&
            isSameWork(m_previousEntry->experiment, m_previousReport, m_entry.experiment, *m_report))
            m_speedUp.emplace(*m_previousEntry->run.time, *m_entry.run.time);
        m_previousEntry = m_entry;
        m_previousReport = {.results = m_report->results, .inputs = m_report->inputs};
    }
    emit ran(m_entry);
}

void RunController::updateOutOfDate(const JobInputs& inputs) {
    if (!m_report || m_isOutOfDate == (inputs != m_reportInputs))
        return;
    m_isOutOfDate = !m_isOutOfDate;
    giveDiagnosticsToChecker();
    emit outOfDateChanged();
}

void RunController::giveDiagnosticsToChecker() {
    if (m_isOutOfDate)
        return m_checker.setRunDiagnostics({});
    std::vector<Diagnostic> diagnostics = m_report->diagnostics;
    std::ranges::copy(notesOnUncheckedPlaces(*m_report), std::back_inserter(diagnostics));
    m_checker.setRunDiagnostics(std::move(diagnostics));
}

/// No answer will come from a runner that is being replaced.
void RunController::leaveRunner() {
    m_checker.runAfterProposal({});
    endTiming();
    m_oclgrindRunner.reset();
    setState(RunState::Idle);
}

void RunController::reset() {
    m_report.reset(); // before stop(), which would record the run in the history of the newly opened experiment
    m_previousEntry.reset();
    m_profiles.clear();
    stop();
    for (const Lane lane : {Lane::Run, Lane::Page, Lane::Search, Lane::View, Lane::Readout, Lane::Grid, Lane::Export})
        m_devices.runner().forget(lane);
    m_oclgrindRunner.reset();
    m_isOutOfDate = false;
    setState(RunState::Idle);
    emit reportChanged();
}

void RunController::takeCeilings(const CeilingsReply& measured) {
    if (!m_report || m_report->devices.empty() || m_report->devices.front() != measured.devices.front())
        return;
    m_report->ceilings = measured.ceilings;
    emit timingChanged();
}

void RunController::takeCounts(const Profile& profile, const JobInputs& inputs) {
    if (std::exchange(m_profileInputs, inputs) != inputs)
        m_profiles.clear();
    m_profiles[profile.at.step] = profile;
    if (m_state != RunState::Idle)
        return;
    applyProfiles();
    emit timingChanged();
}

void RunController::applyProfiles() {
    if (m_report && !m_report->sanitized && m_reportInputs == m_profileInputs)
        for (const auto& [step, profile] : m_profiles)
            applyCounts(profile, *m_report);
}

void RunController::fetchPage(const ResultRange& range, std::function<void(std::optional<Page>)> done) {
    if (!isRunning())
        runner().submit(
            Lane::Page, [range](Client& client, const CallOptions& options) { return client.page(range, options); },
            std::move(done));
}

void RunController::fetchPages(RunnerThread::Lane lane, const std::vector<ResultRange>& ranges,
                               std::function<void(std::vector<Page>)> done) {
    if (isRunning())
        return;
    runner().submit(
        lane,
        [ranges](Client& client, const CallOptions& options) {
            std::vector<Page> pages;
            pages.reserve(ranges.size());
            for (const ResultRange& range : ranges)
                pages.push_back(client.page(range, options).value_or(Page()));
            return pages;
        },
        std::move(done));
}

void RunController::findMismatch(const ResultRange& range, std::function<void(std::optional<std::uint64_t>)> done) {
    if (!isRunning())
        runner().submit(
            Lane::Search,
            [range](Client& client, const CallOptions& options) { return client.findMismatch(range, options); },
            std::move(done));
}

} // namespace clwb::ui
