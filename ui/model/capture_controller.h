#pragma once

#include "ui/model/capture_process.h"
#include "ui/model/indexed_listing.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace clwb::ui {

class RunnerThread;

/// The capture that is shown: one that runs, whose listing grows, or a saved one.
class CaptureController : public QObject {
    Q_OBJECT

public:
    CaptureController();
    ~CaptureController() override;

    // These three throw a Failure, as they do while a capture runs.

    void start(const RunnerCommand& runner, const CaptureRequest& request);
    /// Reads a saved capture in the background. It runs nothing.
    void open(const QString& folder);
    /// Deletes the capture that is shown from the disk.
    void remove();
    /// See CaptureProcess::stop().
    void stop();

    /// Nothing unless a capture runs.
    std::optional<CaptureProcess::Stage> stage() const;
    bool isLoading() const { return m_isLoading; }
    /// Whether what is shown was read from a finished capture's folder.
    bool isSaved() const { return m_isSaved; }
    /// Whether the user has stopped the application of the capture that is shown.
    bool wasStopped() const { return m_wasStopped; }
    /// Empty if there is no capture.
    const QString& folder() const { return m_folder; }
    /// Why the capture could not be made or read.
    const QString& problem() const { return m_problem; }
    /// Never null.
    const std::shared_ptr<const IndexedListing>& shown() const { return m_shown; }

signals:
    /// Another capture takes this one's place, with an empty listing at first.
    void cleared();
    /// shown() is a later version of the same capture.
    void listingChanged();
    void stateChanged();
    void outputAdded(const QString& text);
    /// A capture has been made or opened, and isSaved() holds.
    void loaded();

private:
    struct LiveListing;
    struct Reading;

    void requireIdle() const;
    void clear(const QString& folder);
    void poll();
    void passOnOutput();
    void finish();
    void load();

    std::unique_ptr<RunnerThread> m_thread; ///< it has no runner, and only reads listings
    std::unique_ptr<CaptureProcess> m_process;
    std::shared_ptr<LiveListing> m_live;
    QTimer m_timer;
    QDeadlineTimer m_nextReading;
    std::shared_ptr<const IndexedListing> m_shown = std::make_shared<IndexedListing>();
    QString m_folder;
    QString m_problem;
    QString m_endOfOutput;
    bool m_isLoading = false;
    bool m_isSaved = false;
    bool m_wasStopped = false;
};

} // namespace clwb::ui
