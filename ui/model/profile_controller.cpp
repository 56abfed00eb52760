#include "ui/model/profile_controller.h"

#include "core/studies/debugging.h"
#include "core/studies/profiled_run.h"
#include "ui/model/devices.h"
#include "ui/model/document.h"
#include "ui/model/measurements.h"
#include "ui/model/run_controller.h"
#include "ui/model/runner_thread.h"

namespace clwb::ui {
namespace {

/// It derives from ProfileReply so that resultOfFailure() can give it a status.
struct ProfileAnswer : ProfileReply {
    Sources sources;
};

Diagnostic profileWasStopped() {
    return {.code = Code::Cancelled, .message = "it was stopped"};
}

Diagnostic reasonForNoProfile(Status status, const std::vector<Diagnostic>& diagnostics) {
    const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    return status == Status::Cancelled  ? profileWasStopped()
           : error != diagnostics.end() ? *error
                                        : Diagnostic{.message = "the runner gave no reason"};
}

} // namespace

ProfileController::ProfileController(Document& document, Devices& devices, JobSource& jobs, RunController& runs,
                                     Measurements& measurements)
    : m_document(document), m_devices(devices), m_jobs(jobs), m_runs(runs), m_measurements(measurements) {
    // Queued, because a run is idle for a moment when it is stopped or replaced, and mustStop() may come after that.
    connect(&runs, &RunController::stateChanged, this, &ProfileController::countIfRunHasEnded, Qt::QueuedConnection);
    connect(&runs, &RunController::progressed, this, [this](const Progress& progress) {
        if (m_stage != Stage::WaitingForRun)
            return;
        m_progress = progress;
        emit stateChanged();
    });
    connect(&measurements, &Measurements::mustStop, this, &ProfileController::cancel);
    connect(&devices, &Devices::aboutToReplaceRunner, this, &ProfileController::cancel);
    connect(&document, &Document::replaced, this, [this] {
        cancel();
        m_profile.reset();
        m_table = {};
        m_isStale = false;
        emit profileChanged();
        end({});
    });
    const auto updateStale = [this] {
        if (!m_profile || m_isStale == (currentOrigin() != m_origin))
            return;
        m_isStale = !m_isStale;
        emit staleChanged();
    };
    connect(&jobs, &JobSource::inputsMayHaveChanged, this, updateStale);
}

ProfileController::Origin ProfileController::currentOrigin() const {
    return {m_jobs.inputs(), m_document.experiment().sources};
}

bool ProfileController::hasCurrentRun() const {
    const std::optional<Report>& report = m_runs.report();
    return report && !report->sanitized && !m_runs.isOutOfDate() && canBeRecorded(report->status);
}

void ProfileController::start(const ProfileRequest& request) {
    cancel();
    if (m_measurements.isMeasuring()) // counting would spoil a tuner's times
        m_measurements.stopAll();
    emit m_jobs.aboutToPrepare(); // what is being typed into a form may put the last run out of date
    m_document.refreshFromDisk();
    if (m_runs.isRunning() || !hasCurrentRun())
        m_runs.run();
    m_request = request;
    m_problem.reset();
    m_progress = {"running the experiment"};
    m_stage = Stage::WaitingForRun;
    emit stateChanged();
    countIfRunHasEnded();
}

void ProfileController::stop() {
    const bool waitsForRun = m_stage == Stage::WaitingForRun;
    cancel();
    if (waitsForRun)
        m_runs.stop();
}

void ProfileController::cancel() {
    if (m_stage == Stage::Counting) {
        m_devices.runner().stop(RunnerThread::Lane::Profile);
        m_devices.runner().forget(RunnerThread::Lane::Profile);
    }
    if (isBusy())
        end(profileWasStopped());
}

void ProfileController::countIfRunHasEnded() {
    if (m_stage != Stage::WaitingForRun || m_runs.state() != RunState::Idle)
        return;
    const std::optional<Report>& report = m_runs.report();
    if (!report)
        return end(profileWasStopped());
    if (!canBeRecorded(report->status))
        return end(reasonForNoProfile(report->status, report->diagnostics));
    try {
        count();
    } catch (const Failure& failure) {
        end(failure.diagnostic);
    }
}

void ProfileController::count() {
    const std::function<Job()> makeJob = m_jobs.prepare();
    m_request.mayRunPlainKernels = hasCurrentRun() && mayRunPlainKernels(m_runs.report()->status);
    m_devices.runner().submit(
        RunnerThread::Lane::Profile,
        [makeJob, request = m_request](Client& client, const CallOptions& options) -> ProfileAnswer {
            const Job job = makeJob();
            return {profileOnDevice(client, job, request, options), job.sources};
        },
        [this, origin = currentOrigin()](const ProfileAnswer& answer) { takeReply(answer, answer.sources, origin); },
        [this](const Progress& progress) {
            m_progress = progress;
            emit stateChanged();
        });
    m_stage = Stage::Counting;
    m_progress = {"counting"};
    emit stateChanged();
}

void ProfileController::takeReply(ProfileReply reply, const Sources& sources, const Origin& origin) {
    if (!reply.profile)
        return end(reasonForNoProfile(reply.status, reply.diagnostics));
    m_profile = std::move(reply.profile);
    m_table = tableOf(*m_profile, sources);
    m_origin = origin;
    m_isStale = currentOrigin() != origin;
    m_runs.takeCounts(*m_profile, origin.first);
    emit profileChanged();
    end({});
}

void ProfileController::end(std::optional<Diagnostic> problem) {
    m_stage = Stage::Idle;
    m_problem = std::move(problem);
    emit stateChanged();
}

} // namespace clwb::ui
