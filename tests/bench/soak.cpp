// 1,000 edits and runs in the real window, with 100 crashes and 100 stops among them. Prints, after the first 100 and
// at the end, the descriptors and the resident kilobytes; then the child processes, and the slowest Stop in
// milliseconds.
#include "ui/window/main_window.h"

#include "core/platform/child_process.h"

#include <QApplication>
#include <QDir>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QTimer>
#include <Qsci/qsciscintilla.h>

#include <iostream>

namespace {

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

qsizetype childProcesses() {
    qsizetype count = 0;
    for (const QString& task : QDir("/proc/self/task").entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        count += contentsOf("/proc/self/task/" + task + "/children").count(' ');
    return count;
}

void waitWhile(const std::function<bool()>& condition) {
    while (condition())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// Lets the Clang that looks for warnings in the last edit finish, so that only what stays is counted.
void settle() {
    constexpr int settlingMs = 3000;
    QEventLoop loop;
    QTimer::singleShot(settlingMs, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace

int main(int argc, char** argv) {
    using clwb::Status;
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("clworkbench-bench");
    // Crashing and endless kernels must stay off a GPU.
    clwb::ui::MainWindow window({{clwb::ownExecutable().replace_filename("clwb"), "serve"},
                                 {{"OCL_ICD_VENDORS", "pocl.icd"}, {"OCL_ICD_FILENAMES", ""}}});
    window.show();
    clwb::ui::Session& session = window.session();
    auto* editor = window.findChild<QsciScintilla*>();
    const QString source = editor->text();
    std::string stage;
    QObject::connect(&session.runs(), &clwb::ui::RunController::progressed,
                     [&](const clwb::Progress& progress) { stage = progress.stage; });
    qint64 slowestStopNs = 0;
    for (int run = 1; run <= 1000; ++run) {
        const Status expected = run % 10 == 3 ? Status::Crashed : run % 10 == 4 ? Status::Cancelled : Status::Passed;
        // The sources come round again, so that the driver's cache spares most of the compiling.
        editor->setText(QString(source).replace("c[i] =", expected == Status::Crashed ? "c[i * 100000000000L] ="
                                                          : expected == Status::Cancelled
                                                              ? "while (((global volatile int *)a)[0] >= 0) {} c[i] ="
                                                              : QStringLiteral("/* %1 */ c[i] =").arg(run % 20)));
        stage.clear();
        session.runs().run();
        if (expected == Status::Cancelled) {
            waitWhile([&] { return session.runs().isRunning() && !stage.starts_with("running"); });
            QElapsedTimer timer;
            timer.start();
            session.runs().stop();
            waitWhile([&] { return session.runs().isRunning(); });
            slowestStopNs = std::max(slowestStopNs, timer.nsecsElapsed());
        }
        waitWhile([&] { return session.runs().isRunning(); });
        if (session.runs().report()->status != expected) {
            std::cerr << "run " << run << " ended as " << nameOf(session.runs().report()->status) << '\n';
            return 1;
        }
        if (run == 100 || run == 1000) {
            settle();
            std::cout << QDir("/proc/self/fd").entryList(QDir::AllEntries | QDir::System).size() << ' '
                      << contentsOf("/proc/self/statm").split(' ')[1].toLongLong() * 4 << ' ';
        }
    }
    std::cout << childProcesses() << ' ' << static_cast<double>(slowestStopNs) / 1e6 << '\n';
}
