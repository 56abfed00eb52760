// The real window on a saved capture of a million launches. Prints, in milliseconds, the slowest painted jump in the
// list, and the slowest painted step of the timeline, at every zoom from the whole capture down to a few launches.
#include "core/base/hash.h"
#include "core/capture/listing_file.h"
#include "core/platform/files.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTableView>
#include <QTreeView>

#include <iostream>

namespace {

using namespace clwb::capturing;

constexpr std::uint32_t launchCount = 1'000'000;

/// Twenty kernels on four queues, with a transfer after every tenth launch.
Listing longListing() {
    Listing listing;
    listing.queues.resize(4, {.device = "A device"});
    std::int64_t nowNs = 0;
    for (std::uint32_t number = 0; number < launchCount; ++number) {
        LogEntry entry{.state = EntryState::Finished,
                       .dimensions = 2,
                       .launch = number,
                       .name = listing.indexOfName("kernel_" + std::to_string(clwb::randomBits(1, number) % 20)),
                       .queue = static_cast<std::uint32_t>(clwb::randomBits(2, number) % listing.queues.size()),
                       .global = {1024, 1024},
                       .bytes = 4096,
                       .calledNs = nowNs,
                       .startNs = nowNs,
                       .durationNs = static_cast<std::int64_t>(clwb::randomBits(3, number) % 100'000)};
        listing.launches.push_back(entry);
        nowNs += entry.durationNs + 1000;
        entry.kind = EntryKind::Read;
        if (number % 10 == 0)
            listing.transfers.push_back(entry);
    }
    return listing;
}

double paintedMs(const std::function<void()>& action) {
    QElapsedTimer clock;
    clock.start();
    action();
    QApplication::processEvents();
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("clworkbench-bench");
    const clwb::TemporaryFolder folder;
    clwb::writeScratchFile(folder.path() / listingFileName, listingText(longListing()));
    clwb::ui::MainWindow window({{clwb::ownExecutable().replace_filename("clwb"), "serve"}});
    window.show();
    if (!window.open(folder.path().c_str()))
        return 2;
    auto* list = window.findChild<QTableView*>("capturedLaunches");
    while (list->model()->rowCount() != launchCount) {
        if (window.findChild<QWidget*>("captureNotices")->isVisible())
            return 1;
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    paintedMs([&] { window.repaint(); });

    double listMs = 0, timelineMs = 0;
    for (std::uint64_t jump = 0; jump < 50; ++jump) {
        const auto row = static_cast<int>(clwb::randomBits(4, jump) % launchCount);
        listMs = std::max(listMs, paintedMs([&] { list->verticalScrollBar()->setValue(row); }));
    }
    const auto press = [&, timeline = window.findChild<QWidget*>("captureTimeline")](Qt::Key key) {
        QKeyEvent event(QEvent::KeyPress, key, Qt::NoModifier);
        timelineMs = std::max(timelineMs, paintedMs([&] { QApplication::sendEvent(timeline, &event); }));
    };
    auto* kernels = window.findChild<QTreeView*>("capturedKernels");
    for (const int row : {0, 1}) { // all kernels, and one
        paintedMs([&] { kernels->setCurrentIndex(kernels->model()->index(row, 0)); });
        press(Qt::Key_Home);
        for (int zoom = 0; zoom < 18; ++zoom)
            for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Left, Qt::Key_Plus})
                press(key);
    }
    std::cout << listMs << ' ' << timelineMs << '\n';
}
