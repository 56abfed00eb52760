#pragma once

#include "core/model/reference_language.h"
#include "core/plan/plan.h"
#include "core/report/replies.h"
#include "ui/model/clang_warnings.h"
#include "ui/model/job_source.h"

#include <QTimer>
#include <utility>

namespace clwb::ui {

/// Builds and checks the experiment in the background shortly after each edit, and keeps what that found: the kernels
/// and the problems. It also edits the experiment to follow the kernels' signatures.
class BuildChecker : public QObject {
    Q_OBJECT

public:
    BuildChecker(Document& document, Devices& devices, JobSource& jobs);
    ~BuildChecker() override;

    /// The kernels of the latest source that built.
    const std::vector<KernelSignature>& kernels() const { return m_kernels; }
    /// The latest build, even if it failed.
    const std::optional<BuildResult>& build() const { return m_build; }
    /// What planning needs to know of the devices and the build.
    Target target() const;
    /// The problems of the latest check, Clang's warnings, and the problems of the last run unless that run is out of
    /// date.
    const std::vector<Diagnostic>& problems() const { return m_problems; }
    /// True from an edit until the edited experiment has been checked, and while a proposal is being made.
    bool isChecking() const { return m_isChecking || m_isProposing; }

    /// Replaces the buffers and steps by a proposal for this kernel, once Clang has read it in the background. Throws a
    /// Failure if none can be made.
    void propose(const std::string& kernel);
    /// Whether the experiment has buffers or steps other than those of the latest proposal.
    bool hasUsersSetup() const;
    /// Adds a skeleton of a reference to the document. Throws a Failure while the experiment is not valid.
    void addReference(ReferenceLanguage language);
    /// Builds again and asks for the compiled code. Only the latest request is answered.
    void compile(std::function<void(CodeReply)> done);

    /// While this is on, an edit by the user leads to runDue() instead of a check.
    void setRunOnEdit(bool enabled) { m_runOnEdit = enabled; }

    // A run builds and checks too, so RunController coordinates with the checker through these calls.

    bool isProposing() const { return m_isProposing; }
    /// Keeps the start of a run until the proposal that is being made is in the document. Returns whether it replaces
    /// another start. An empty function only drops that one.
    bool runAfterProposal(std::function<void()> start) {
        return std::exchange(m_waitingRun, std::move(start)) != nullptr;
    }
    /// Checks now, unless a check is already scheduled after an edit.
    void checkUnlessScheduled();
    void check();
    /// Drops the check that is scheduled or under way.
    void cancelCheck();
    /// Takes the build of an up-to-date run in place of a check. problems() follows at the next updateProblems().
    void takeBuildOfRun(const Report& report);
    /// Sets the run's part of the problems. problems() follows at the next updateProblems() or check.
    void setRunDiagnostics(std::vector<Diagnostic> diagnostics) { m_runDiagnostics = std::move(diagnostics); }
    void updateProblems();

signals:
    /// kernels(), build() or problems() may have changed.
    void checked();
    void runDue();

private:
    void reset();
    void schedule(const JobInputs& inputs);
    void checkOrRun();
    void takeCheck(const Report& report);
    void takeBuild(const Report& report);
    void askClang();
    void followKernels(const std::vector<KernelSignature>& before);
    void takeProposal(const Experiment& proposed, const Experiment& base, const KernelSignature& kernel);

    Document& m_document;
    Devices& m_devices;
    JobSource& m_jobs;
    std::vector<KernelSignature> m_kernels;
    std::vector<RecordType> m_records;
    std::optional<BuildResult> m_build;
    std::vector<Diagnostic> m_checkDiagnostics;
    std::vector<Diagnostic> m_runDiagnostics;
    ClangWarnings m_clang;
    std::optional<Diagnostic> m_proposalFailure;
    std::vector<Diagnostic> m_problems;
    JobInputs m_latestInputs;
    bool m_isChecking = false;
    bool m_runOnEdit = false;
    bool m_userHasEdited = false; ///< false if the scheduled check only follows the opening of a file
    QTimer m_scheduledCheck;
    bool m_isProposing = false;
    Experiment m_proposed;
    std::function<void()> m_waitingRun;
    std::unique_ptr<RunnerThread> m_proposalThread; ///< it has no runner
};

} // namespace clwb::ui
