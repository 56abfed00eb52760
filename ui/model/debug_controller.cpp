#include "ui/model/debug_controller.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/expr/expression.h"
#include "core/replay/wording.h"
#include "core/report/value_names.h"
#include "core/studies/debugging.h"
#include "ui/model/devices.h"
#include "ui/model/document.h"
#include "ui/model/measurements.h"
#include "ui/model/run_controller.h"
#include "ui/model/runner_thread.h"

#include <set>

namespace clwb::ui {
namespace {

/// How many recordings goBack() can return to. Each may take tens of megabytes.
constexpr std::size_t mostEarlierRecordings = 3;
/// How long a recording that is no longer wanted may go on. Killing its runner loses the values of the last run.
constexpr std::chrono::seconds graceForUnwantedRecording{2};

std::string recordingFailureText(const DebugOutcome& outcome) {
    if (outcome.status == Status::Cancelled)
        return "The recording was stopped.";
    const auto error = std::ranges::find(outcome.diagnostics, Severity::Error, &Diagnostic::severity);
    if (error == outcome.diagnostics.end())
        return "The launch could not be recorded.";
    return "The launch could not be recorded: " + (error->file.empty() ? "" : error->place() + ": ") + error->message;
}

bool isSameLine(const SourceLine& first, const SourceLine& second) {
    return first.line == second.line && first.file == second.file;
}

} // namespace

DebugController::DebugController(Document& document, Devices& devices, JobSource& jobs, RunController& runs,
                                 Measurements& measurements)
    : m_document(document), m_devices(devices), m_jobs(jobs), m_runs(runs), m_measurements(measurements) {
    connect(&document, &Document::replaced, this, &DebugController::end);
    connect(&runs, &RunController::stateChanged, this, &DebugController::stateChanged);
    connect(&devices, &Devices::aboutToReplaceRunner, this, [this] {
        if (m_isRecording) // no answer will come from a runner that is being replaced
            takeOutcome({}, {.status = Status::Cancelled});
    });
    connect(&jobs, &JobSource::inputsMayHaveChanged, this, [this](const JobInputs& inputs) {
        if (m_isStale == differsFromRecorded(inputs))
            return;
        m_isStale = !m_isStale;
        say({});
    });
}

bool DebugController::differsFromRecorded(const JobInputs& inputs) const {
    // JobInputs leaves out the sources' names, by which a recording refers to its lines.
    return replay() && (inputs != m_visit.inputs || m_document.experiment().sources != m_visit.sourceNames);
}

bool DebugController::canRecord() const {
    return !m_runs.isRunning();
}

void DebugController::debugValue(const std::string& result, std::uint64_t scalar) {
    record({.record = {.watched = WatchedMemory{.name = result, .scalar = scalar}},
            .element = valueName(m_runs.report().value_or(Report()), result, scalar)});
}

bool DebugController::canDebug(const Diagnostic& diagnostic) {
    return diagnostic.findingPlace.has_value();
}

void DebugController::debugFinding(const Diagnostic& finding) {
    if (const auto& found = finding.findingPlace)
        record({.record = {.step = found->step, .pass = found->pass, .item = found->item},
                .finding = SourceLine{finding.file, finding.line}});
}

void DebugController::debugItem(StepPass launch, const Triple& item) {
    record({.record = {.step = launch.step, .pass = launch.pass, .item = item}});
}

/// The request behind the recording, changed to name the item that is shown.
DebugController::Request DebugController::requestForShownItem() const {
    const Recording& recording = replay()->recording();
    const Triple item = recording.items.empty() ? recording.item : replay()->globalIdOf(moment().item);
    Request request = item == recording.item ? m_visit.request : Request();
    request.record.step = recording.launch.at.step;
    request.record.pass = recording.launch.at.pass;
    request.record.item = item;
    request.record.onlyThisItem = m_visit.request.record.onlyThisItem;
    request.record.firstStep = recording.firstStep;
    request.stepNumber.reset();
    request.line.reset();
    request.replacesVisit = true;
    return request;
}

void DebugController::recordAgain() {
    if (!m_isActive)
        return;
    if (!m_failure.empty() || !replay())
        return record(m_latestRequest);
    Request request = requestForShownItem();
    if (request.record.watched) // after an edit, another launch or item may write that memory
        request.record = {.watched = request.record.watched};
    else if (hasStep() && !request.finding)
        request.stepNumber = replay()->numberOf(moment());
    record(std::move(request));
}

void DebugController::recordOnlyThisItem() {
    if (!replay())
        return;
    Request request = requestForShownItem();
    request.record.onlyThisItem = true;
    if (hasStep() && moment() != replay()->start())
        request.stepNumber = replay()->numberOf(moment());
    record(std::move(request));
}

void DebugController::recordFromStep(std::uint64_t number) {
    if (!replay())
        return;
    Request request = requestForShownItem();
    request.record.firstStep = number;
    record(std::move(request));
}

void DebugController::record(Request request) {
    if (!canRecord())
        return;
    m_measurements.stopAll(); // the recording would have to wait for a timing, and would spoil a tuner's times
    abandonRecording();
    m_latestRequest = request;
    m_isRecording = true;
    m_progress = {"starting"};
    m_failure.clear();
    if (!std::exchange(m_isActive, true))
        emit activeChanged();
    emit recordingStarted();

    std::function<Job()> makeJob;
    try {
        makeJob = m_jobs.prepare();
    } catch (const Failure& failure) {
        return takeOutcome({}, resultOfFailure<DebugOutcome>(failure));
    }
    const std::optional<Report>& report = m_runs.report();
    request.record.mayRunPlainKernels =
        report && !report->sanitized && !m_runs.isOutOfDate() && mayRunPlainKernels(report->status);
    const bool foundFault =
        report && !m_runs.isOutOfDate() && canBeRecorded(report->status) && !mayRunPlainKernels(report->status);
    request.lackedPlainRun = !request.record.mayRunPlainKernels && !foundFault;
    m_devices.runner().submit(
        RunnerThread::Lane::Debug,
        [makeJob, wanted = request.record](Client& client, const CallOptions& options) {
            DebugOutcome outcome = recordOnDevice(client, makeJob(), wanted, options);
            // The first question about an item indexes it. For a whole group, that would stall the window's thread.
            for (std::size_t item = 0; outcome.replay && item < outcome.replay->recording().items.size(); ++item)
                outcome.replay->stackAt({item, 0});
            return outcome;
        },
        [this, visit = Visit{request, m_jobs.inputs(), m_document.experiment().sources}](const DebugOutcome& outcome) {
            takeOutcome(visit, outcome);
        },
        [this](const Progress& progress) {
            m_progress = progress;
            emit stateChanged();
        });
    say({});
}

void DebugController::takeOutcome(Visit visit, const DebugOutcome& outcome) {
    m_isRecording = false;
    if (outcome.status != Status::Built) {
        m_failure = recordingFailureText(outcome);
        return say({});
    }
    const Request& request = visit.request;
    if (outcome.lastWrite)
        visit.lastWriter = lastWriteText(request.element, *outcome.lastWrite);
    if (!request.originRemark.empty())
        visit.lastWriter += " " + request.originRemark;
    if (!outcome.replay && !request.replacesVisit && request.record.watched && request.record.watched->before)
        return say({visit.lastWriter}); // the read whose origin was asked for stays in view

    visit.replay = outcome.replay;
    if (const Replay* recorded = visit.replay.get()) {
        visit.moment = recorded->start();
        const std::size_t item = visit.moment.item, count = recorded->stepCount(item);
        if (request.record.watched && !recorded->watchedWrite() && item < recorded->recording().items.size())
            if (const std::uint32_t write = recorded->recording().items[item].header.watchedStep; write > 0)
                visit.lastWriter +=
                    formatted(" The write is the work-item's step {}, which this recording lacks.", grouped(write));
        if (request.finding)
            visit.moment = recorded->findingAt(item, *request.finding).value_or(visit.moment);
        if (request.stepNumber && count > 0) {
            const std::uint64_t first = recorded->numberOf({item, 0});
            visit.moment.step = std::clamp(*request.stepNumber, first, first + count - 1) - first;
        }
        if (request.line && !isSameLine(recorded->stepAt(visit.moment).place, *request.line))
            visit.moment = recorded->findingAt(item, *request.line).value_or(recorded->start());
    }
    if (!request.replacesVisit)
        rememberVisit();
    showVisit(std::move(visit));
}

void DebugController::cancelRecording() {
    if (m_isRecording)
        m_devices.runner().stop(RunnerThread::Lane::Debug); // it then answers as cancelled
}

void DebugController::abandonRecording() {
    m_devices.runner().forget(RunnerThread::Lane::Debug);
    m_devices.runner().stopAfter(RunnerThread::Lane::Debug, graceForUnwantedRecording);
}

void DebugController::end() {
    if (!m_isActive)
        return;
    abandonRecording();
    m_isActive = m_isRecording = false;
    m_earlierVisits.clear();
    m_selectedVariable.clear();
    showVisit({});
    emit activeChanged();
}

void DebugController::rememberVisit() {
    if (!replay())
        return;
    m_earlierVisits.push_back(m_visit);
    std::set<const Replay*> kept;
    const auto tooOld = std::find_if(m_earlierVisits.rbegin(), m_earlierVisits.rend(), [&](const Visit& visit) {
        kept.insert(visit.replay.get());
        return kept.size() > mostEarlierRecordings;
    });
    m_earlierVisits.erase(m_earlierVisits.begin(), tooOld.base());
}

void DebugController::goBack() {
    if (!canGoBack())
        return;
    Visit visit = std::move(m_earlierVisits.back());
    m_earlierVisits.pop_back();
    showVisit(std::move(visit));
}

void DebugController::showVisit(Visit visit) {
    m_visit = std::move(visit);
    m_isStale = differsFromRecorded(m_jobs.inputs());
    showMoment(m_visit.moment, {});
}

void DebugController::showMoment(Moment moment, Remark remark) {
    const bool exists = replay() && moment.step < replay()->stepCount(moment.item);
    m_visit.moment = moment;
    m_step = exists ? replay()->stepAt(moment) : ShownStep();
    m_stack = exists ? replay()->stackAt(moment) : std::vector<ShownFrame>();
    m_frame = 0;
    m_failure.clear();
    emit moved();
    say(std::move(remark));
}

void DebugController::say(Remark remark) {
    m_remark = std::move(remark);
    emit stateChanged();
}

void DebugController::selectFrame(std::size_t frame) {
    if (frame >= m_stack.size() || frame == m_frame)
        return;
    m_frame = frame;
    emit moved();
    emit stateChanged();
}

std::string DebugController::variable() const {
    if (!hasStep())
        return {};
    if (!m_selectedVariable.empty() && replay()->valueOf(moment(), m_selectedVariable, m_frame))
        return m_selectedVariable;
    const ShownValue* chosen = nullptr;
    for (const ShownValue& candidate : m_stack[m_frame].variables)
        if (candidate.kind == ValueType::Kind::Number && (!chosen || !chosen->hasChanged))
            chosen = &candidate;
    return chosen ? chosen->path : std::string();
}

void DebugController::selectVariable(const std::string& path) {
    m_selectedVariable = path;
    emit variableSelected();
}

void DebugController::goTo(Moment moment) {
    if (canStep())
        showMoment(moment, {});
}

void DebugController::jumpTo(Moment moment) {
    if (!canStep() || moment == m_visit.moment)
        return;
    rememberVisit();
    showMoment(moment, {});
}

void DebugController::move(Replay::Motion motion, bool forward) {
    if (!canStep())
        return;
    if (const auto next = replay()->moved(moment(), motion, forward))
        return goTo(*next);
    const std::size_t lastStep = forward ? replay()->stepCount(moment().item) - 1 : 0;
    showMoment({moment().item, lastStep},
               {formatted("This is the {} step that was recorded of this work-item.", forward ? "last" : "first")});
}

void DebugController::runToBreakpoint(const std::vector<Breakpoint>& breakpoints, bool forward) {
    if (!canStep())
        return;
    if (breakpoints.empty())
        return say({"There is no breakpoint. Click to the left of a line's number, or press F9, to set one."});
    try {
        if (const auto stop = replay()->nextStop(moment(), breakpoints, forward))
            goTo(*stop);
        else
            say({formatted("This work-item stops at no breakpoint {} this step.", forward ? "after" : "before")});
    } catch (const ExpressionError& error) {
        say({formatted("Cannot test a breakpoint's condition: {}", error.what()), true});
    }
}

void DebugController::runToLine(const SourceLine& place, bool forward) {
    if (!canStep())
        return;
    if (const auto stop = replay()->nextStop(moment(), {{place}}, forward))
        goTo(*stop);
    else
        say({formatted("This work-item does not run line {} {} this step.", place.line, forward ? "after" : "before")});
}

void DebugController::switchToItem(std::size_t item) {
    if (!canStep() || item >= replay()->recording().items.size() || item == moment().item)
        return;
    const std::string name = itemText(replay()->globalIdOf(item), replay()->recording().launch.dimensions);
    if (replay()->stepCount(item) == 0)
        return say({formatted("The recording has no step of work-item {}.", name)});
    const Moment there = replay()->inItem(moment(), item);
    Remark remark;
    if (replay()->inItem(there, moment().item) != moment())
        remark.text = formatted("Work-item {} was never at line {} in this pass. This is its last step before the two "
                                "went different ways.",
                                name, m_step.place.line);
    showMoment(there, std::move(remark));
}

void DebugController::switchToItemWithId(const Triple& globalId) {
    if (!replay())
        return;
    if (const auto item = replay()->itemWithId(globalId); item && canStep())
        return switchToItem(*item);
    const StepPass launch = replay()->recording().launch.at;
    Request request{.record = {.step = launch.step, .pass = launch.pass, .item = globalId}};
    if (canStep()) {
        request.stepNumber = replay()->numberOf(moment());
        request.line = m_step.place;
    }
    record(std::move(request));
}

void DebugController::goToOriginOfVariable() {
    const std::string path = variable();
    if (!canStep() || path.empty())
        return;
    const std::optional<Moment> setting = replay()->lastSettingOf(moment(), path, m_frame);
    if (!setting)
        return say({formatted("No recorded step has set {}.", path)});
    if (*setting == moment())
        return say({formatted("This step set {}. To go further back, select a read or another variable.", path)});
    const std::string text =
        formatted("This step gave {} the value that it has at line {}.", path, m_stack[m_frame].place.line);
    rememberVisit();
    showMoment(*setting, {text});
}

void DebugController::goToOrigin(std::size_t access) {
    if (!canStep() || access >= m_step.accesses.size())
        return;
    const ShownAccess read = m_step.accesses[access];
    const Origin origin = replay()->originOf(moment(), read);
    if (origin.moment) {
        const std::string writer =
            itemText(replay()->globalIdOf(origin.moment->item), replay()->recording().launch.dimensions);
        const std::string text = formatted("Work-item {} wrote {} here, and line {} read it. {}", writer, read.place,
                                           m_step.place.line, origin.remark);
        rememberVisit();
        showMoment(*origin.moment, {text});
    } else if (origin.earlier) {
        record({.record = {.watched = origin.earlier}, .element = read.place, .originRemark = origin.remark});
    } else {
        say({origin.remark});
    }
}

} // namespace clwb::ui
