// The real window on a large experiment: FILE COUNT. Prints the longest stall of its event loop during the run, the
// slowest of 50 jumps through the table from the request to the painted page, both in milliseconds, and its own peak
// memory in kilobytes.
#include "core/base/hash.h"
#include "core/platform/child_process.h"
#include "ui/results/diff_panel.h"
#include "ui/window/main_window.h"
#include "ui/window/workbench_page.h"

#include <QApplication>
#include <QElapsedTimer>

#include <iostream>
#include <sys/resource.h>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("clworkbench-bench");
    clwb::ui::MainWindow window({{clwb::ownExecutable().replace_filename("clwb"), "serve"}});
    window.show();
    clwb::ui::Session& session = window.session();
    const auto waitWhile = [](const std::function<bool()>& condition) {
        while (condition())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    };
    if (argc != 3 || !window.open(argv[1]))
        return 2;
    session.document().edit({}, [&](clwb::Experiment& experiment) { experiment.set("N", argv[2]); });
    waitWhile([&] { return session.checker().isChecking(); });

    qint64 longestStallNs = 0, slowestPageNs = 0;
    QElapsedTimer clock;
    QTimer pulse;
    QObject::connect(&pulse, &QTimer::timeout, [&] {
        longestStallNs = std::max(longestStallNs, clock.nsecsElapsed());
        clock.start();
    });
    pulse.setTimerType(Qt::PreciseTimer);
    clock.start();
    pulse.start(1);
    session.runs().run();
    waitWhile([&] { return session.runs().isRunning() || session.runs().isTiming(); });
    pulse.stop();
    if (session.runs().report()->status != clwb::Status::Passed)
        return 1;

    clwb::ui::DiffPanel& table =
        dynamic_cast<clwb::ui::WorkbenchPage*>(window.findChild<QSplitter*>("workbench")->parentWidget())->results();
    for (std::uint64_t jump = 0; jump < 50; ++jump) {
        const std::uint64_t index = clwb::randomBits(1, jump) % table.model().result().scalars();
        clock.start();
        table.goTo(index);
        // The last column comes with the page.
        waitWhile([&] {
            return table.model()
                .index(static_cast<int>(index - table.model().first()), table.model().columnCount() - 1)
                .data()
                .toString()
                .isEmpty();
        });
        QApplication::processEvents();
        slowestPageNs = std::max(slowestPageNs, clock.nsecsElapsed());
    }
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    std::cout << static_cast<double>(longestStallNs) / 1e6 << ' ' << static_cast<double>(slowestPageNs) / 1e6 << ' '
              << usage.ru_maxrss << '\n';
}
