// The real window, started as clworkbench starts it. "start" ends after the first paint. Otherwise it answers each line
// of its input, "run" or "edit NUMBER", with the milliseconds from F5 to the painted verdict.
#include "core/client/runner_process.h"
#include "tests/bench/first_paint.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QElapsedTimer>
#include <Qsci/qsciscintilla.h>

#include <iostream>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("clworkbench-bench");
    clwb::ui::MainWindow window({{clwb::ownExecutable().replace_filename("clwb"), "serve"}});
    window.resize(1280, 720);
    window.show();
    if (QApplication::arguments().contains("start")) {
        const ExitAfterFirstPaint exit(window);
        return QApplication::exec();
    }

    auto* editor = window.findChild<QsciScintilla*>();
    const QString source = editor->text();
    for (std::string line; std::getline(std::cin, line);) {
        if (line.starts_with("edit "))
            editor->setText(source + QStringLiteral("constant int edit = %1;\n").arg(line.substr(5).c_str()));
        QApplication::processEvents();
        QElapsedTimer timer;
        timer.start();
        window.findChild<QAction*>("run")->trigger();
        while (window.session().runs().isRunning())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::processEvents();
        if (window.session().runs().report()->status != clwb::Status::Passed)
            return 1;
        std::cout << static_cast<double>(timer.nsecsElapsed()) / 1e6 << std::endl;
    }
}
