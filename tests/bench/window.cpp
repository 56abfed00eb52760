// The real window, started as clworkbench starts it. Its arguments choose what it measures:
//
//   start                   It ends after the first paint.
//   debug-start FILE COUNT  It prints the milliseconds from Debug this to the painted first step.
//   debug-step FILE         It prints the milliseconds of the slowest painted step through a trace of a million events,
//                           and its own peak memory in kilobytes.
//   typing FILE             It prints the median milliseconds of a painted keystroke in the middle of the file.
//
// Otherwise it answers each line of its input, "run" or "edit NUMBER", with the milliseconds from F5 to the painted
// verdict.
#include "core/base/hash.h"
#include "core/client/runner_process.h"
#include "tests/bench/first_paint.h"
#include "ui/results/diff_panel.h"
#include "ui/window/main_window.h"
#include "ui/window/workbench_page.h"

#include <QApplication>
#include <QElapsedTimer>
#include <Qsci/qsciscintilla.h>

#include <QKeyEvent>
#include <iostream>
#include <sys/resource.h>

namespace {

using clwb::ui::MainWindow;

/// Milliseconds from a command until what it started has ended and the window is painted.
double timeCommand(MainWindow& window, const char* name) {
    auto* command = window.findChild<QAction*>(name);
    QApplication::processEvents();
    QElapsedTimer timer;
    timer.start();
    command->trigger();
    while (window.session().runs().isRunning() || window.session().debugger().isRecording())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

bool hasPassed(MainWindow& window) {
    return window.session().runs().report()->status == clwb::Status::Passed;
}

clwb::ui::WorkbenchPage& workbenchOf(MainWindow& window) {
    return dynamic_cast<clwb::ui::WorkbenchPage&>(*window.findChild<QSplitter*>("workbench")->parentWidget());
}

/// Runs the experiment, and debugs the value in the middle of its result. Nothing if that leads to no step.
std::optional<double> runAndDebug(MainWindow& window) {
    timeCommand(window, "run");
    if (!hasPassed(window))
        return std::nullopt;
    clwb::ui::DiffPanel& results = workbenchOf(window).results();
    results.goTo(results.model().result().scalars() / 2);
    const double ms = timeCommand(window, "debugThis");
    return window.session().debugger().hasStep() ? std::optional(ms) : std::nullopt;
}

int measureDebugStart(MainWindow& window, const std::string& count) {
    window.session().document().edit({}, [&](clwb::Experiment& experiment) { experiment.set("N", count); });
    const std::optional<double> ms = runAndDebug(window);
    if (!ms)
        return 1;
    std::cout << *ms << '\n';
    return 0;
}

int measureDebugStep(MainWindow& window) {
    clwb::ui::DebugController& debugger = window.session().debugger();
    if (!runAndDebug(window) || debugger.replay()->recording().items.front().events.size() < 1'000'000) {
        std::cerr << "the recording does not have a million events\n";
        return 1;
    }
    double slowestMs = 0;
    for (const char* panel : {"Group", "Loop"}) {
        workbenchOf(window).showPanel(panel);
        for (std::uint64_t place = 0; place < 20; ++place) {
            debugger.goTo({0, clwb::randomBits(1, place) % debugger.replay()->stepCount(0)});
            for (const char* command : {"stepInto", "stepOver", "stepBackOver", "stepBackInto"})
                slowestMs = std::max(slowestMs, timeCommand(window, command));
        }
    }
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    std::cout << slowestMs << ' ' << usage.ru_maxrss << '\n';
    return 0;
}

int measureTyping(MainWindow& window) {
    auto* editor = window.findChild<QsciScintilla*>();
    editor->SendScintilla(QsciScintilla::SCI_GOTOPOS, editor->length() / 2);
    std::vector<double> times;
    for (int key = 0; key < 21; ++key) {
        QElapsedTimer timer;
        timer.start();
        QKeyEvent press(QEvent::KeyPress, Qt::Key_1, Qt::NoModifier, "1");
        QApplication::sendEvent(editor, &press);
        QApplication::processEvents();
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(times);
    std::cout << times[times.size() / 2] << '\n';
    return 0;
}

int answerRuns(MainWindow& window) {
    auto* editor = window.findChild<QsciScintilla*>();
    const QString source = editor->text();
    for (std::string line; std::getline(std::cin, line);) {
        if (line.starts_with("edit "))
            editor->setText(source + QStringLiteral("constant int edit = %1;\n").arg(line.substr(5).c_str()));
        const double ms = timeCommand(window, "run");
        if (!hasPassed(window))
            return 1;
        std::cout << ms << std::endl;
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("clworkbench-bench");
    MainWindow window({{clwb::ownExecutable().replace_filename("clwb"), "serve"}});
    window.resize(1280, 720);
    window.show();
    const QStringList arguments = QApplication::arguments();
    const QString mode = arguments.value(1);
    if (mode == "start") {
        const ExitAfterFirstPaint exit(window);
        return QApplication::exec();
    }
    if (mode.isEmpty())
        return answerRuns(window);
    if (!window.open(arguments.value(2)))
        return 2;
    if (mode == "typing")
        return measureTyping(window);
    return mode == "debug-start" ? measureDebugStart(window, arguments.value(3).toStdString())
                                 : measureDebugStep(window);
}
