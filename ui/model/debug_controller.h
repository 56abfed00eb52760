#pragma once

#include "core/replay/replay.h"
#include "core/report/progress.h"
#include "ui/model/job_source.h"

namespace clwb {
struct DebugOutcome;
}

namespace clwb::ui {

class Measurements;
class RunController;

/// A debugging session: it has launches recorded, and holds the place in the recording that the window shows.
class DebugController : public QObject {
    Q_OBJECT

public:
    /// What came of the latest command, where the place that is shown does not tell.
    struct Remark {
        std::string text;
        bool isError = false;
    };

    DebugController(Document& document, Devices& devices, JobSource& jobs, RunController& runs,
                    Measurements& measurements);

    // Each of these three begins a session if there is none, and replaces a recording that is under way.

    /// Goes to the step that last wrote a scalar of one of the run's results.
    void debugValue(const std::string& result, std::uint64_t scalar);
    static bool canDebug(const Diagnostic& diagnostic);
    /// Goes to where Sanitize found this. canDebug() must hold for it.
    void debugFinding(const Diagnostic& finding);
    void debugItem(StepPass launch, const Triple& item);

    /// Repeats the request that failed, or else the one behind the recording that is shown.
    void recordAgain();
    /// Records the launch again, with the whole budget for the item that is shown.
    void recordOnlyThisItem();
    /// Records the launch again, from this step of each item on.
    void recordFromStep(std::uint64_t number);
    void cancelRecording();
    void end();

    bool isActive() const { return m_isActive; }
    bool isRecording() const { return m_isRecording; }
    /// False during a run, which a recording would have to wait for.
    bool canRecord() const;
    const Progress& progress() const { return m_progress; }
    /// Why the latest request gave no recording. Empty if it did not fail.
    const std::string& failure() const { return m_failure; }
    /// Who last wrote the value that was asked about, or that nothing did.
    const std::string& lastWriter() const { return m_visit.lastWriter; }
    /// Whether the recording was made without a current plain run, which it could have been compared with.
    bool lackedPlainRun() const { return m_visit.request.lackedPlainRun; }
    const Remark& remark() const { return m_remark; }
    /// Whether the experiment, a source or the device has changed since the recording. Its lines may then be wrong.
    bool isStale() const { return m_isStale; }

    /// Null until there is a recording.
    const Replay* replay() const { return m_visit.replay.get(); }
    /// Whether moment() and step() mean anything. An item may have no step in the part that was recorded.
    bool hasStep() const { return !m_stack.empty(); }
    /// While this is false, the commands that move do nothing.
    bool canStep() const { return hasStep() && !m_isStale && !m_isRecording; }
    Moment moment() const { return m_visit.moment; }
    const ShownStep& step() const { return m_step; }
    const std::vector<ShownFrame>& stack() const { return m_stack; }
    /// The call whose variables are shown, as an index into stack().
    std::size_t frame() const { return m_frame; }
    void selectFrame(std::size_t frame);
    /// The path of the variable to show across the group: the selected one while it is in scope, or else a number or a
    /// vector that the step set, or else the last one that was declared. Empty if there is none.
    std::string variable() const;
    void selectVariable(const std::string& path);

    void goTo(Moment moment);
    /// As goTo(), and goBack() returns from there.
    void jumpTo(Moment moment);
    void move(Replay::Motion motion, bool forward);
    void runToBreakpoint(const std::vector<Breakpoint>& breakpoints, bool forward);
    void runToLine(const SourceLine& place, bool forward);
    /// Goes to the same point in another item. If the recording lacks that item, its group is recorded.
    void switchToItemWithId(const Triple& globalId);
    /// Goes to the write behind a read among step().accesses. If an earlier launch made it, that launch is recorded.
    void goToOrigin(std::size_t access);
    /// Goes to the step that last set variable().
    void goToOriginOfVariable();
    bool canGoBack() const { return !m_earlierVisits.empty() && !m_isRecording; }
    /// Returns to where the latest jump, or the latest request for another value or item, began.
    void goBack();

signals:
    void activeChanged();
    void recordingStarted();
    /// Anything but the place may have changed: the progress, the failure, the remark, or isStale().
    void stateChanged();
    /// The recording, the moment or the frame has changed. stateChanged() follows.
    void moved();
    void variableSelected();

private:
    /// What to record, and where to go in the recording. By default that is Replay::start().
    struct Request {
        RecordRequest record;
        std::string element;      ///< the user's name for the watched memory
        std::string originRemark; ///< what Replay::originOf() said of that memory
        std::optional<SourceLine> finding;
        std::optional<std::uint64_t> stepNumber;
        std::optional<SourceLine> line; ///< to go to if the step of that number is on another line
        bool lackedPlainRun = false;
        bool replacesVisit = false; ///< it records the same launch again, so goBack() has no use for the old recording
    };

    /// A place in a recording.
    struct Visit {
        Request request;
        JobInputs inputs;
        std::vector<std::string> sourceNames;
        std::shared_ptr<const Replay> replay;
        std::string lastWriter;
        Moment moment;
    };

    Request requestForShownItem() const;
    void record(Request request);
    void abandonRecording();
    void takeOutcome(Visit visit, const DebugOutcome& outcome);
    void switchToItem(std::size_t item);
    void rememberVisit();
    void showVisit(Visit visit);
    void showMoment(Moment moment, Remark remark);
    void say(Remark remark);
    bool differsFromRecorded(const JobInputs& inputs) const;

    Document& m_document;
    Devices& m_devices;
    JobSource& m_jobs;
    RunController& m_runs;
    Measurements& m_measurements;
    bool m_isActive = false;
    bool m_isRecording = false;
    bool m_isStale = false;
    Progress m_progress;
    Request m_latestRequest;
    std::string m_failure;
    Remark m_remark;
    Visit m_visit;
    std::vector<Visit> m_earlierVisits;
    ShownStep m_step;
    std::vector<ShownFrame> m_stack;
    std::size_t m_frame = 0;
    std::string m_selectedVariable;
};

} // namespace clwb::ui
