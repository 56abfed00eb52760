#include "ui/model/build_checker.h"

#include "core/authoring/propose.h"
#include "core/authoring/reference_skeleton.h"
#include "core/diagnostics/header_offers.h"
#include "core/instrument/kernel_examination.h"
#include "core/plan/reference_text.h"
#include "ui/model/devices.h"
#include "ui/model/document.h"
#include "ui/model/runner_thread.h"

namespace clwb::ui {
namespace {

constexpr std::chrono::milliseconds typingPause{350};

/// The user cannot stop a background build, so only a timeout ends a compiler that hangs.
CallOptions withBuildTimeout(CallOptions options) {
    options.timeout = std::chrono::seconds(120);
    return options;
}

/// Whether the driver's log or Sanitize already says what Clang's warning of an uninitialised variable does.
bool repeats(const Diagnostic& warning, const Diagnostic& other) {
    return other.file == warning.file && other.line == warning.line &&
           (other.code == Code::UninitializedRead || other.message.find("uninitialized") != std::string::npos);
}

} // namespace

BuildChecker::BuildChecker(Document& document, Devices& devices, JobSource& jobs)
    : m_document(document), m_devices(devices), m_jobs(jobs),
      m_proposalThread(std::make_unique<RunnerThread>(nullptr)) {
    m_scheduledCheck.setSingleShot(true);
    connect(&m_scheduledCheck, &QTimer::timeout, this, &BuildChecker::checkOrRun);
    connect(&document, &Document::replaced, this, &BuildChecker::reset);
    // A restored experiment already fits its restored sources. Forgetting the kernels keeps the next build from
    // adapting its arguments to the difference between the old and new signatures.
    connect(&document, &Document::versionRestored, this, [this] { m_kernels.clear(); });
    connect(&jobs, &JobSource::inputsMayHaveChanged, this, &BuildChecker::schedule);
    connect(&m_clang, &ClangWarnings::changed, this, &BuildChecker::updateProblems);
}

BuildChecker::~BuildChecker() = default;

Target BuildChecker::target() const {
    return {m_devices.alignmentBytes(), m_records};
}

void BuildChecker::reset() {
    m_devices.runner().forget(RunnerThread::Lane::Code);
    m_kernels.clear();
    m_records.clear();
    m_proposalFailure.reset();
    m_proposalThread->dismiss();
    m_proposed = {};
    m_isProposing = false;
    m_waitingRun = {};
    m_build.reset();
    m_checkDiagnostics.clear();
    m_runDiagnostics.clear();
    m_clang.clear();
    m_latestInputs = m_jobs.inputs(); // so that opening a file is no edit, and runs no code even with "run on edit"
    updateProblems();
}

void BuildChecker::schedule(const JobInputs& inputs) {
    m_userHasEdited = inputs != std::exchange(m_latestInputs, inputs);
    m_devices.runner().forget(RunnerThread::Lane::Check);
    m_isChecking = true;
    m_scheduledCheck.start(m_userHasEdited ? typingPause : std::chrono::milliseconds(0));
}

void BuildChecker::checkOrRun() {
    if (m_runOnEdit && std::exchange(m_userHasEdited, false))
        emit runDue();
    else
        check();
}

void BuildChecker::checkUnlessScheduled() {
    if (!m_scheduledCheck.isActive())
        check();
}

void BuildChecker::check() {
    if (!m_devices.listing()) // Session calls this again once the devices are listed
        return;
    m_isChecking = true;
    try {
        m_devices.runner().submit(
            RunnerThread::Lane::Check,
            [job = m_jobs.withoutData()](Client& client, const CallOptions& options) {
                return client.check(job, withBuildTimeout(options));
            },
            [this](const Report& report) { takeCheck(report); });
    } catch (const Failure& failure) {
        takeCheck(Report::of(failure));
    }
}

void BuildChecker::cancelCheck() {
    m_scheduledCheck.stop();
    m_devices.runner().forget(RunnerThread::Lane::Check);
}

void BuildChecker::takeCheck(const Report& report) {
    if (report.status == Status::Cancelled)
        return;
    m_isChecking = false;
    m_checkDiagnostics = report.diagnostics;
    takeBuild(report);
    updateProblems();
}

void BuildChecker::takeBuildOfRun(const Report& report) {
    m_isChecking = false;
    m_checkDiagnostics.clear();
    takeBuild(report);
}

void BuildChecker::takeBuild(const Report& report) {
    if (!report.build)
        return;
    m_build = report.build;
    if (!m_build->succeeded)
        return m_clang.clear();
    askClang();
    m_records = m_build->records;
    followKernels(std::exchange(m_kernels, m_build->kernels));
}

/// Clang starts only after the driver's build, so that the two never compete for the processor.
void BuildChecker::askClang() {
    try {
        m_clang.examine(m_jobs.withoutData(), m_devices.alignmentBytes());
    } catch (const Failure&) {
        m_clang.clear(); // the next check reports the cause
    }
}

/// Proposes an experiment for a kernel file that has built for the first time, or adapts the launches to kernels whose
/// signatures have changed.
void BuildChecker::followKernels(const std::vector<KernelSignature>& before) {
    const Experiment& experiment = m_document.experiment();
    try {
        if (m_document.isBare() && experiment.steps.empty() && experiment.buffers.empty() && before.empty() &&
            !m_kernels.empty())
            propose({});
        else if (before != m_kernels)
            m_document.edit(tr("Follow the signature"),
                            [&](Experiment& edited) { followSignatures(edited, before, *m_build); });
    } catch (const Failure& failure) {
        m_proposalFailure = failure.diagnostic;
    }
}

void BuildChecker::propose(const std::string& kernel) {
    if (!m_build || !m_build->succeeded)
        refuse({}, "the source has not built yet, so its kernels are unknown: mend it first");
    const KernelSignature signature = chooseKernel(*m_build, kernel);
    const Job job = m_jobs.withoutData();
    Experiment plain = job.experiment;
    proposeExperiment(plain, signature, m_records, usageOf(signature, job.sources.wholeText()));
    m_isProposing = true;
    m_proposalThread->stop(RunnerThread::Lane::Check);
    m_proposalThread->submit(
        RunnerThread::Lane::Check,
        [job, signature, records = m_records](Client&, const CallOptions& options) {
            Experiment proposed = job.experiment;
            proposeExperiment(proposed, signature, records, examineKernel(job, signature, options.stop));
            return std::optional(proposed);
        },
        [this, plain, base = job.experiment, signature](const std::optional<Experiment>& proposed) {
            takeProposal(proposed.value_or(plain), base, signature);
        });
}

/// `base` and `kernel` are what the proposal was made from. If the user has edited them since, it is made again, unless
/// that would replace buffers or steps of the user's.
void BuildChecker::takeProposal(const Experiment& proposed, const Experiment& base, const KernelSignature& kernel) {
    m_isProposing = false;
    const Experiment& experiment = m_document.experiment();
    const KernelSignature* current = findKernel(m_kernels, kernel.name);
    if (experiment == base && current && *current == kernel) {
        m_proposed = proposed;
        if (m_document.isBare() && experiment == m_document.state().savedExperiment)
            m_document.adopt(proposed);
        else
            m_document.edit(tr("Propose an experiment"), [&](Experiment& edited) { edited = proposed; });
        m_userHasEdited = false; // a proposal follows the opening of a kernel file, which must run no code
    } else if (experiment.buffers == base.buffers && experiment.steps == base.steps) {
        try {
            return propose(current ? kernel.name : "");
        } catch (const Failure& failure) {
            m_proposalFailure = failure.diagnostic;
        }
    }
    updateProblems();
    if (const std::function<void()> start = std::exchange(m_waitingRun, {}))
        start();
}

bool BuildChecker::hasUsersSetup() const {
    const Experiment& now = m_document.experiment();
    return (!now.buffers.empty() || !now.steps.empty()) &&
           (now.buffers != m_proposed.buffers || now.steps != m_proposed.steps);
}

void BuildChecker::addReference(ReferenceLanguage language) {
    m_document.addReference(referenceSkeleton(makePlan(m_document.experiment(), target()), m_kernels, language),
                            endingOf(language));
}

void BuildChecker::compile(std::function<void(CodeReply)> done) {
    try {
        m_devices.runner().submit(
            RunnerThread::Lane::Code,
            [job = m_jobs.withoutData()](Client& client, const CallOptions& options) {
                return client.compile(job, withBuildTimeout(options));
            },
            done);
    } catch (const Failure& failure) {
        done({{.status = failure.status, .diagnostics = {failure.diagnostic}}});
    }
}

void BuildChecker::updateProblems() {
    m_problems.clear();
    std::ranges::copy_if(m_runDiagnostics, std::back_inserter(m_problems),
                         [](const Diagnostic& diagnostic) { return diagnostic.code != Code::Cancelled; });
    for (const Diagnostic& diagnostic : m_checkDiagnostics) {
        const auto isSame = [&](const Diagnostic& other) {
            return other.code == diagnostic.code && other.place() == diagnostic.place() &&
                   other.message.starts_with(diagnostic.message);
        };
        if (std::ranges::none_of(m_problems, isSame))
            m_problems.push_back(diagnostic);
    }
    offerHeaderFolders(m_problems, readerOf(m_document.state().folder), AdviceFor::Window);
    const std::vector<Diagnostic> fromDevice = m_problems;
    for (const Diagnostic& warning : m_clang.warnings())
        if (std::ranges::none_of(fromDevice, [&](const Diagnostic& other) { return repeats(warning, other); }))
            m_problems.push_back(warning);
    if (m_proposalFailure && m_document.experiment().steps.empty())
        m_problems.push_back(*m_proposalFailure);
    emit checked();
}

} // namespace clwb::ui
