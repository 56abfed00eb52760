#pragma once

#include "core/profile/profile_text.h"
#include "core/report/progress.h"
#include "ui/model/job_source.h"

namespace clwb::ui {

class Measurements;
class RunController;

/// Starts and stops the profiling of a launch, and holds the latest profile.
class ProfileController : public QObject {
    Q_OBJECT

public:
    ProfileController(Document& document, Devices& devices, JobSource& jobs, RunController& runs,
                      Measurements& measurements);

    /// Runs the experiment first, unless the last run is a plain one and up to date. Replaces a profiling that is under
    /// way. Sets the request's `mayRunPlainKernels` itself.
    void start(const ProfileRequest& request);
    void stop();

    bool isBusy() const { return m_stage != Stage::Idle; }
    const Progress& progress() const { return m_progress; }
    /// Why the latest profiling gave no profile, if it gave none. An earlier profile stays.
    const std::optional<Diagnostic>& problem() const { return m_problem; }
    const std::optional<Profile>& profile() const { return m_profile; }
    const ProfileTable& table() const { return m_table; }
    /// Whether the experiment, a source or the device has changed since profile() was made.
    bool isStale() const { return m_isStale; }

signals:
    /// isBusy(), progress() or problem() has changed.
    void stateChanged();
    void profileChanged();
    void staleChanged();

private:
    enum class Stage { Idle, WaitingForRun, Counting };

    /// What a profile belongs to. JobInputs leaves out the sources' names, by which a profile refers to its lines.
    using Origin = std::pair<JobInputs, std::vector<std::string>>;

    Origin currentOrigin() const;
    bool hasCurrentRun() const;
    void countIfRunHasEnded();
    void count();
    void takeReply(ProfileReply reply, const Sources& sources, const Origin& origin);
    void end(std::optional<Diagnostic> problem);
    void cancel();

    Document& m_document;
    Devices& m_devices;
    JobSource& m_jobs;
    RunController& m_runs;
    Measurements& m_measurements;
    Stage m_stage = Stage::Idle;
    ProfileRequest m_request;
    Progress m_progress;
    std::optional<Diagnostic> m_problem;
    std::optional<Profile> m_profile;
    ProfileTable m_table;
    Origin m_origin;
    bool m_isStale = false;
};

} // namespace clwb::ui
