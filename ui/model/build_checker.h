#pragma once

#include "core/model/reference_language.h"
#include "core/plan/plan.h"
#include "core/report/replies.h"
#include "ui/model/clang_warnings.h"
#include "ui/model/job_source.h"

#include <QTimer>

namespace clwb::ui {

/// Builds and checks the experiment in the background shortly after each edit, and keeps what that found: the kernels
/// and the problems. It also edits the experiment to follow the kernels' signatures.
class BuildChecker : public QObject {
    Q_OBJECT

public:
    BuildChecker(Document& document, Devices& devices, JobSource& jobs);

    /// The kernels of the latest source that built.
    const std::vector<KernelSignature>& kernels() const { return m_kernels; }
    /// The latest build, even if it failed.
    const std::optional<BuildResult>& build() const { return m_build; }
    /// What planning needs to know of the devices and the build.
    Target target() const;
    /// The problems of the latest check, Clang's warnings, and the problems of the last run unless that run is out of
    /// date.
    const std::vector<Diagnostic>& problems() const { return m_problems; }
    /// True from an edit until the edited experiment has been checked.
    bool isChecking() const { return m_isChecking; }

    /// Replaces the buffers and steps by a proposal for this kernel. Throws a Failure.
    void propose(const std::string& kernel);
    /// Adds a skeleton of a reference to the document. Throws a Failure while the experiment is not valid.
    void addReference(ReferenceLanguage language);
    /// Builds again and asks for the compiled code. Only the latest request is answered.
    void compile(std::function<void(CodeReply)> done);

    /// While this is on, an edit by the user leads to runDue() instead of a check.
    void setRunOnEdit(bool enabled) { m_runOnEdit = enabled; }

    // A run builds and checks too, so RunController coordinates with the checker through these calls.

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
};

} // namespace clwb::ui
