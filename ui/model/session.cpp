#include "ui/model/session.h"

#include "core/authoring/propose.h"

#include "core/plan/reference_text.h"
#include "core/studies/baseline.h"

#include "core/authoring/reference_skeleton.h"
#include "ui/model/runner_settings.h"
#include "ui/model/runner_thread.h"

#include <QDateTime>

namespace clwb::ui {
namespace {

using Lane = RunnerThread::Lane;

constexpr std::chrono::milliseconds typingPause{350};
/// Nothing else would end a compiler that hangs in the background.
constexpr std::chrono::seconds backgroundPatience{120};

CallOptions withPatience(CallOptions options) {
    options.timeout = backgroundPatience;
    return options;
}

} // namespace

Session::Session(const RunnerCommand& runner) : m_command(runner), m_remoteHosts(runner.arguments.front()) {
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this,
            [this] { m_runOnEdit&& std::exchange(m_wasEdited, false) ? run() : check(); });
    m_timingDelay.setSingleShot(true);
    m_timingPatience.setSingleShot(true);
    connect(&m_timingDelay, &QTimer::timeout, this, &Session::continueTiming);
    connect(&m_timingPatience, &QTimer::timeout, this, [this] { m_runner->stop(Lane::Timing); });
    connect(&m_document, &Document::replaced, this, &Session::onReplaced);
    // Without the old signatures, the next build has nothing to adapt the restored arguments from.
    connect(&m_document, &Document::versionRestored, this, [this] { m_kernels.clear(); });
    connect(&m_document, &Document::experimentChanged, this, &Session::onEdited);
    connect(&m_document, &Document::sourceChanged, this, &Session::onEdited);
    connect(&m_remoteHosts, &RemoteHosts::changed, this, &Session::updateDevices);
    rescan(savedEnvironment());
    m_remoteHosts.connectSaved();
}

Session::~Session() = default;

Session::Inputs Session::inputs() const {
    Inputs inputs{experiment()};
    for (const OpenSource& source : m_document.sources())
        if (source.role != OpenSource::Role::Header || source.isModified())
            inputs.sources.push_back(source.text);
    inputs.host = m_host;
    inputs.device = m_preferredDevice;
    inputs.environment = m_environment;
    inputs.diskVersion = m_document.diskVersion();
    // Save As only renames these.
    inputs.experiment.sources = {std::to_string(experiment().sources.size())};
    inputs.experiment.reference = experiment().reference.empty() ? "" : "reference";
    return inputs;
}

Job Session::job() {
    return {experiment(), collectSources(experiment(), m_document.reader()), deviceOverride()};
}

void Session::onReplaced() {
    m_report.reset(); // or its timing would end in the history of another experiment
    m_previous.reset();
    stop();
    for (const Lane lane : {Lane::Run, Lane::Code, Lane::Page, Lane::Search, Lane::View, Lane::Export})
        m_runner->forget(lane);
    m_sanitizer.reset();
    m_kernels.clear();
    m_records.clear();
    m_proposalFailure.reset();
    m_build.reset();
    m_checkDiagnostics.clear();
    m_isOutOfDate = false;
    m_latestInputs = inputs();
    setRunning(false);
    emit reportChanged();
    updateProblems();
}

void Session::onEdited() {
    const Inputs now = inputs();
    // Opening a file runs no code, even with "run on edit".
    m_wasEdited = now != std::exchange(m_latestInputs, now);
    m_runner->forget(Lane::Check);
    m_isChecking = true;
    m_pause.start(m_wasEdited ? typingPause : std::chrono::milliseconds(0));
    if (m_report && m_isOutOfDate != (now != m_reportInputs)) {
        m_isOutOfDate = !m_isOutOfDate;
        emit outOfDateChanged();
    }
}

void Session::check() {
    if (!m_listing) // it follows the listing
        return;
    m_isChecking = true;
    try {
        m_runner->submit(
            Lane::Check,
            [job = job()](Client& client, const CallOptions& options) {
                return client.check(job, withPatience(options));
            },
            [this](const Report& report) { takeCheck(report); });
    } catch (const Failure& failure) {
        takeCheck(Report::of(failure));
    }
}

void Session::takeBuild(const Report& report) {
    if (!report.build)
        return;
    m_build = report.build;
    if (!m_build->succeeded)
        return;
    m_records = m_build->records;
    followBuild(std::exchange(m_kernels, m_build->kernels));
}

void Session::followBuild(const std::vector<KernelSignature>& before) {
    try {
        if (m_document.isBare() && experiment().steps.empty() && experiment().buffers.empty() && before.empty() &&
            !m_kernels.empty())
            propose({});
        else if (before != m_kernels)
            m_document.edit(tr("Follow the signature"),
                            [&](Experiment& edited) { followSignatures(edited, before, *m_build); });
    } catch (const Failure& failure) {
        m_proposalFailure = failure.diagnostic;
    }
}

void Session::propose(const std::string& kernel) {
    if (!m_build || !m_build->succeeded)
        refuse({}, "the source has not built yet, so its kernels are unknown: mend it first");
    Experiment proposed = experiment();
    proposeExperiment(proposed, chooseKernel(*m_build, kernel), m_records, job().sources.wholeText());
    if (m_document.isBare() && experiment() == m_document.state().savedExperiment)
        m_document.adopt(proposed);
    else
        m_document.edit(tr("Propose an experiment"), [&](Experiment& edited) { edited = proposed; });
    m_wasEdited = false; // opening a file runs no code
}

void Session::addReference() {
    m_document.addReference(referenceSkeleton(makePlan(experiment(), target()), m_kernels));
}

void Session::takeCheck(const Report& report) {
    if (report.status == Status::Cancelled)
        return;
    m_isChecking = false;
    m_checkDiagnostics = report.diagnostics;
    takeBuild(report);
    updateProblems();
}

void Session::run() {
    start([](Client& client, const Job& job, const CallOptions& options) { return client.runToVerdict(job, options); });
}

void Session::sanitize(const std::string& settings) {
    start(
        [settings](Client& client, Job job, const CallOptions& options) {
            job.sanitize = true;
            for (const std::string& setting : splitWords(settings))
                if (Expr* param = findNamed(job.experiment.params, setting.substr(0, setting.find('='))))
                    *param = setting.substr(setting.find('=') + 1);
            Report report = client.run(job, options);
            report.sanitized = true;
            if (!settings.empty())
                report.baseline += " with " + joined(splitWords(settings));
            return report;
        },
        true);
}

void Session::runAgainst(const std::string& device) {
    start([device](Client& client, const Job& job, const CallOptions& options) {
        return clwb::runAgainst(client, job, device, options);
    });
}

std::function<Job()> Session::prepareJob() {
    emit aboutToRun();
    m_document.refreshFromDisk();
    Job light = job();
    light.coldCache = m_coldCache;
    return [light, read = m_document.dataReader()] {
        Job whole = light;
        whole.data = collectData(whole.experiment, read);
        return whole;
    };
}

void Session::compile(std::function<void(Report)> done) {
    try {
        m_runner->submit(
            Lane::Code,
            [job = job()](Client& client, const CallOptions& options) {
                return client.compile(job, withPatience(options));
            },
            done);
    } catch (const Failure& failure) {
        done(Report::of(failure));
    }
}

void Session::start(std::function<Report(Client&, const Job&, const CallOptions&)> how, bool simulates) {
    emit measurementsMustStop();
    abandonTiming(std::chrono::milliseconds(300));
    runner().stop(Lane::Run);
    for (const Lane lane : {Lane::Check, Lane::Run, Lane::Page, Lane::Search, Lane::View})
        m_runner->forget(lane);
    m_sanitizer = simulates ? makeRunner({}) : nullptr;
    std::function<Job()> makeJob;
    std::optional<Failure> refusal;
    try {
        makeJob = prepareJob();
    } catch (const Failure& failure) {
        refusal = failure;
    }
    m_pause.stop();
    m_entry = {.timeMs = QDateTime::currentMSecsSinceEpoch(), .experiment = experiment()};
    for (const OpenSource& source : m_document.sources())
        m_entry.sources.push_back({source.name, source.text});
    if (refusal)
        return takeRun(Report::of(*refusal), inputs());
    runner().submit(
        Lane::Run,
        [makeJob, how = std::move(how)](Client& client, const CallOptions& options) {
            try {
                return how(client, makeJob(), options);
            } catch (const Failure& failure) {
                return Report::of(failure);
            }
        },
        [this, ranOn = inputs()](Report report) { takeRun(std::move(report), ranOn); },
        [this](const Progress& progress) { emit progressed(progress); });
    setRunning(true);
}

void Session::stop() {
    abandonTiming(std::chrono::milliseconds(60));
    runner().stop(Lane::Run);
}

void Session::takeRun(Report report, Inputs ranOn) {
    m_reportInputs = std::move(ranOn);
    m_isOutOfDate = inputs() != m_reportInputs;
    const bool saysAllThatACheckWould = !m_isOutOfDate && report.build && !report.sanitized;
    m_report = std::move(report);
    if (saysAllThatACheckWould) {
        m_checkDiagnostics.clear();
        m_isChecking = false;
        takeBuild(*m_report);
    }
    m_speedUp.reset();
    m_isTiming = true;
    m_timingPatience.stop();
    setRunning(false);
    emit reportChanged();
    updateProblems();
    // The pause lets the table ask for its values first, and the window paint before a CPU device is timed.
    m_report->timingIsPending ? m_timingDelay.start(30) : endTiming();
    if (!saysAllThatACheckWould && !m_pause.isActive())
        check(); // after a crash or a stop, this also readies a new runner
}

void Session::updateProblems() {
    m_problems.clear();
    if (m_report && !m_isOutOfDate)
        std::ranges::copy_if(m_report->diagnostics, std::back_inserter(m_problems),
                             [](const Diagnostic& diagnostic) { return diagnostic.code != Code::Cancelled; });
    for (const Diagnostic& diagnostic : m_checkDiagnostics) {
        const auto isSame = [&](const Diagnostic& other) {
            return other.code == diagnostic.code && other.place() == diagnostic.place() &&
                   other.message.starts_with(diagnostic.message);
        };
        if (std::ranges::none_of(m_problems, isSame))
            m_problems.push_back(diagnostic);
    }
    if (m_proposalFailure && experiment().steps.empty())
        m_problems.push_back(*m_proposalFailure);
    emit checked();
}

void Session::setRunning(bool running) {
    if (std::exchange(m_isRunning, running) != running)
        emit runningChanged();
}

void Session::fetchPage(const ResultRange& range, std::function<void(std::optional<Page>)> done) {
    if (!m_isRunning)
        runner().submit(
            Lane::Page, [range](Client& client, const CallOptions& options) { return client.page(range, options); },
            std::move(done));
}

void Session::findMismatch(const ResultRange& range, std::function<void(std::optional<std::uint64_t>)> done) {
    if (!m_isRunning)
        runner().submit(
            Lane::Search,
            [range](Client& client, const CallOptions& options) { return client.findMismatch(range, options); },
            std::move(done));
}

} // namespace clwb::ui
