#include "ui/model/capture_process.h"

#include "core/capture/log_reader.h"
#include "core/platform/process_groups.h"
#include "core/report/diagnostic.h"
#include "ui/model/capture_folders.h"
#include "ui/model/runner_settings.h"
#include "ui/model/strings.h"

#include <QDeadlineTimer>
#include <QDir>

namespace clwb::ui {

CaptureProcess::CaptureProcess(const RunnerCommand& runner, const CaptureRequest& request) {
    const QStringList command = request.command(), flags = request.keepingFlags();
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& changes : {runner.environment, parseEnvironment(request.environment)})
        for (const auto& [name, value] : changes)
            environment.insert(qt(name), qt(value));
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(request.workingFolder());
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setChildProcessModifier(leadNewSession);

    m_folder = makeCaptureFolder(request.parentOfCaptures(), command.front());
    m_process.start(qt(runner.arguments.front()),
                    QStringList{"capture", "--out", m_folder} + flags + QStringList{"--"} + command);
    if (!m_process.waitForStarted()) {
        removeRemains();
        refuse({}, "cannot start " + runner.arguments.front() + ": " + m_process.errorString().toStdString());
    }
    m_leader = static_cast<int>(m_process.processId());
    connect(&m_process, &QProcess::readyRead, this, &CaptureProcess::readOutput);
    connect(&m_process, &QProcess::finished, this, [this] {
        readOutput();
        removeRemains();
        emit finished();
    });
}

CaptureProcess::~CaptureProcess() {
    using namespace std::chrono_literals;
    blockSignals(true);
    constexpr int intervalMs = 20;
    for (const QDeadlineTimer deadline(5s); m_process.state() != QProcess::NotRunning;) {
        if (deadline.hasExpired())
            killProcessGroup(m_leader);
        else
            stop();
        m_process.waitForFinished(intervalMs);
    }
}

void CaptureProcess::removeRemains() {
    killProcessGroup(std::exchange(m_leader, 0));
    std::error_code ignored;
    std::filesystem::remove_all(capturing::logFolderOf(m_folder.toStdString()), ignored);
    QDir().rmdir(m_folder); // if it is empty
}

const std::optional<capturing::Log>& CaptureProcess::log() {
    try {
        if (!m_log)
            m_log.emplace(capturing::logFolderOf(m_folder.toStdString()));
    } catch (const std::runtime_error&) {
        // It is not there yet, or clwb could not make it and says so.
    }
    return m_log;
}

CaptureProcess::Stage CaptureProcess::stage() {
    if (m_stage < Stage::Replaying && log() && log()->header().hasEnded)
        m_stage = Stage::Replaying;
    return m_stage;
}

void CaptureProcess::stop() {
    switch (stage()) {
    case Stage::Running:
        m_process.terminate();
        m_stage = Stage::AskedToEnd;
        break;
    case Stage::AskedToEnd:
        if (const int application = log() ? log()->header().application.load() : 0)
            killProcess(application);
        else
            killProcessGroup(m_leader);
        m_stage = Stage::Killed;
        break;
    case Stage::Replaying:
        m_process.terminate();
        m_stage = Stage::ReplaysCut;
        break;
    case Stage::Killed:
    case Stage::ReplaysCut: // another SIGTERM would end clwb before it has written the listing
        break;
    }
}

void CaptureProcess::readOutput() {
    constexpr qsizetype mostBytes = 32'768;
    m_output += m_process.readAll();
    if (m_output.size() > mostBytes) {
        m_output = m_output.last(mostBytes);
        m_hasDroppedOutput = true;
    }
}

QString CaptureProcess::takeOutput() {
    const QByteArray bytes = std::exchange(m_output, {});
    const QString text = m_decoder.decode(bytes);
    return std::exchange(m_hasDroppedOutput, false) ? tr("\n[some output is left out]\n") + text : text;
}

} // namespace clwb::ui
