#include "ui/model/capture_controller.h"

#include "core/capture/listing_file.h"
#include "core/capture/log_reader.h"
#include "ui/model/capture_folders.h"
#include "ui/model/runner_thread.h"
#include "ui/model/strings.h"

#include <QDir>
#include <QElapsedTimer>

namespace clwb::ui {

struct CaptureController::Reading {
    std::shared_ptr<const IndexedListing> indexed; ///< null if nothing has changed, or if there is a problem
    std::string problem;
};

/// Used on the reading thread only.
struct CaptureController::LiveListing {
    explicit LiveListing(const capturing::Log& log) : reader(log) {}

    Reading read() {
        reader.update(listing);
        const auto unfinished = [](const std::vector<capturing::LogEntry>& entries) {
            return std::ranges::count(entries, capturing::EntryState::Unfinished, &capturing::LogEntry::state);
        };
        const std::vector<std::ptrdiff_t> now{std::ssize(listing.launches),  unfinished(listing.launches),
                                              std::ssize(listing.transfers), unfinished(listing.transfers),
                                              std::ssize(listing.builds),    std::ssize(listing.failedCalls),
                                              std::ssize(listing.chosen)};
        return {std::exchange(counts, now) == now ? nullptr : std::make_shared<IndexedListing>(listing)};
    }

    capturing::LogReader reader;
    capturing::Listing listing;
    std::vector<std::ptrdiff_t> counts;
};

CaptureController::CaptureController() : m_thread(std::make_unique<RunnerThread>(nullptr)) {
    m_timer.setInterval(std::chrono::milliseconds(100));
    connect(&m_timer, &QTimer::timeout, this, &CaptureController::poll);
}

CaptureController::~CaptureController() {
    const bool wasRunning = m_process != nullptr;
    m_process.reset();
    if (wasRunning && QDir(m_folder).exists(capturing::listingFileName))
        addToRecentCaptures(m_folder);
}

void CaptureController::requireIdle() const {
    if (m_process)
        refuse({}, "a capture is running: stop it first");
}

void CaptureController::clear(const QString& folder) {
    m_thread->forget(RunnerThread::Lane::View);
    m_shown = std::make_shared<IndexedListing>();
    m_folder = folder;
    m_problem.clear();
    m_endOfOutput.clear();
    m_isLoading = m_isSaved = m_wasStopped = false;
    emit cleared();
    emit listingChanged();
    emit stateChanged();
}

void CaptureController::start(const RunnerCommand& runner, const CaptureRequest& request) {
    requireIdle();
    m_process = std::make_unique<CaptureProcess>(runner, request);
    connect(m_process.get(), &CaptureProcess::finished, this, &CaptureController::finish, Qt::QueuedConnection);
    m_nextReading.setRemainingTime(0);
    m_timer.start();
    clear(m_process->folder());
}

void CaptureController::open(const QString& folder) {
    requireIdle();
    if (!QDir(folder).exists(capturing::listingFileName))
        refuse(Code::FileError, {},
               "the folder " + folder.toStdString() + " is not a capture: it has no " + capturing::listingFileName);
    clear(folder);
    load();
}

void CaptureController::remove() {
    requireIdle();
    if (m_isSaved)
        removeCapture(m_folder, m_shown->listing);
    clear({});
}

void CaptureController::stop() {
    m_wasStopped = m_wasStopped || stage() == CaptureProcess::Stage::Running;
    if (m_process)
        m_process->stop();
    emit stateChanged();
}

std::optional<CaptureProcess::Stage> CaptureController::stage() const {
    return m_process ? std::optional(m_process->stage()) : std::nullopt;
}

void CaptureController::passOnOutput() {
    constexpr int keptCharacters = 1000;
    if (const QString text = m_process->takeOutput(); !text.isEmpty()) {
        m_endOfOutput = (m_endOfOutput + text).right(keptCharacters);
        emit outputAdded(text);
    }
}

void CaptureController::poll() {
    passOnOutput();
    emit stateChanged();
    if (!m_live && m_process->log())
        m_live = std::make_shared<LiveListing>(*m_process->log());
    if (!m_live || !m_nextReading.hasExpired())
        return;
    m_nextReading = QDeadlineTimer::Forever;
    QElapsedTimer cost;
    cost.start();
    m_thread->submit(
        RunnerThread::Lane::View, [live = m_live](Client&, const CallOptions&) { return live->read(); },
        [this, cost](const Reading& reading) {
            // A long listing is read less often, so that the application keeps the processor.
            constexpr int restPerWork = 4;
            m_nextReading.setRemainingTime(restPerWork * cost.elapsed());
            if (!reading.indexed)
                return;
            m_shown = reading.indexed;
            emit listingChanged();
        });
}

void CaptureController::finish() {
    m_timer.stop();
    passOnOutput();
    m_process.reset();
    m_live.reset();
    if (QDir(m_folder).exists(capturing::listingFileName))
        return load();
    m_thread->forget(RunnerThread::Lane::View);
    m_problem = tr("No capture was written. %1").arg(m_endOfOutput.trimmed().section('\n', -1)).trimmed();
    if (!QDir(m_folder).exists())
        m_folder.clear();
    emit stateChanged();
}

void CaptureController::load() {
    m_isLoading = true;
    emit stateChanged();
    m_thread->submit(
        RunnerThread::Lane::View,
        [folder = m_folder.toStdString()](Client&, const CallOptions&) {
            return Reading{std::make_shared<IndexedListing>(capturing::loadListing(folder))};
        },
        [this](const Reading& reading) {
            m_isLoading = false;
            m_isSaved = reading.indexed != nullptr;
            m_problem = qt(reading.problem);
            if (!m_isSaved)
                return emit stateChanged();
            m_shown = reading.indexed;
            addToRecentCaptures(m_folder);
            emit listingChanged();
            emit stateChanged();
            emit loaded();
        });
}

} // namespace clwb::ui
