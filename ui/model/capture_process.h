#pragma once

#include "core/capture_log/log.h"
#include "core/client/runner_command.h"
#include "ui/model/capture_request.h"

#include <QProcess>
#include <QStringDecoder>

namespace clwb::ui {

/// One run of `clwb capture`, in a process group of its own. None of the group's processes outlives it.
class CaptureProcess : public QObject {
    Q_OBJECT

public:
    enum class Stage {
        Running,
        AskedToEnd, ///< the application has been sent SIGTERM
        Killed,
        Replaying, ///< the application has ended
        ReplaysCut
    };

    /// `runner` tells where clwb is, and the drivers' settings. Throws a Failure, and then leaves nothing on the disk.
    CaptureProcess(const RunnerCommand& runner, const CaptureRequest& request);
    /// Kills the application, and gives clwb a few seconds to write the capture without replays.
    ~CaptureProcess() override;

    const QString& folder() const { return m_folder; }
    /// Nothing until clwb has made it.
    const std::optional<capturing::Log>& log();
    Stage stage();
    /// Takes the next step: asks the application to end, kills it, or cuts the replays short.
    void stop();
    /// What was written to standard output and error since the last call. Of a flood, only the end is left.
    QString takeOutput();

signals:
    void finished();

private:
    void readOutput();
    void removeRemains();

    QString m_folder;
    QProcess m_process;
    int m_leader = 0; ///< clwb's process id, and that of the group
    std::optional<capturing::Log> m_log;
    Stage m_stage = Stage::Running;
    QByteArray m_output;
    bool m_hasDroppedOutput = false;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
};

} // namespace clwb::ui
