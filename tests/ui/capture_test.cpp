#include "tests/ui/window_driver.h"

#include "core/capture/listing_file.h"
#include "ui/capture/capture_page.h"
#include "ui/capture/capture_timeline.h"
#include "ui/model/strings.h"

#include <QMenu>

using namespace clwb;
using namespace clwb::ui;

namespace {

constexpr int keptColumn = 6;

const CaptureController& captureOf(const WindowDriver& user) {
    for (const QWidget* part = user.find("capture");; part = part->parentWidget())
        if (const auto* page = dynamic_cast<const CapturePage*>(part))
            return page->capture();
}

QString outputOf(const WindowDriver& user) {
    return user.find<QPlainTextEdit>("captureOutput")->toPlainText();
}

int rowsOf(const WindowDriver& user, const char* list) {
    return user.find<QAbstractItemView>(list)->model()->rowCount();
}

void doubleClickRow(const WindowDriver& user, const char* list, int row) {
    user.clickRow(list, row);
    auto* view = user.find<QAbstractItemView>(list);
    QTest::mouseDClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(view->model()->index(row, 0)).center());
}

bool isAlive(const QString& process) {
    const QByteArray status = fileBytes("/proc/" + process + "/status");
    return status.contains("State:") && !status.contains("zombie");
}

/// One launch of each name, a millisecond apart, as from another machine.
capturing::Listing listingOf(const std::vector<std::string>& kernels) {
    capturing::Listing listing;
    listing.command = {"their-app", "--fast"};
    listing.end = ProcessEnd{};
    listing.queues = {{.device = "Their GPU"}};
    for (std::uint32_t number = 0; const std::string& kernel : kernels) {
        listing.launches.push_back({.state = capturing::EntryState::Finished,
                                    .dimensions = 1,
                                    .launch = number,
                                    .name = listing.indexOfName(kernel),
                                    .global = {64},
                                    .startNs = std::int64_t{1'000'000} * number,
                                    .durationNs = 500'000});
        ++number;
    }
    return listing;
}

} // namespace

class CaptureTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    QString capturesFolder() const { return m_folder->filePath("my captures 捕获"); }

    void fillIn(const WindowDriver& user, const QString& program, const QString& arguments) const {
        user.trigger("capturePage");
        user.find<QLineEdit>("captureProgram")->setText(program);
        user.find<QLineEdit>("captureArguments")->setText(arguments);
        user.find<QLineEdit>("captureFolder")->setText(CLWB_SOURCE_DIR "/tests/ui");
        user.find<QLineEdit>("captureSavedIn")->setText(capturesFolder());
    }

    void startEdges(const WindowDriver& user, const QString& arguments = {}) const {
        fillIn(user, qEnvironmentVariable("CLWB_PYTHON"), "edges.py " + arguments);
        user.click("capture");
    }

    QString save(const capturing::Listing& listing) const {
        putFile(m_folder->filePath("theirs/capture.json"), QByteArray::fromStdString(capturing::listingText(listing)));
        return m_folder->filePath("theirs");
    }

private slots:
    void init() {
        WindowDriver::resetSettings();
        m_folder.emplace();
    }

    void aCaptureFillsInAsItRunsAndItsLaunchOpens() {
        WindowDriver user;
        const QString go = m_folder->filePath("go on");
        startEdges(user, "--mistakes --wait-for '" + go + "'");
        user.testModels();
        const CaptureController& capture = captureOf(user);
        EVENTUALLY(rowsOf(user, "capturedLaunches") == 7 && outputOf(user).contains("picture 1: "));
        QVERIFY(capture.stage() == CaptureProcess::Stage::Running);
        QCOMPARE(user.rowText("capturedLaunches", 1).first(5),
                 QStringList({"1", "gradient", "64 × 64", "16 × 16", "0"}));
        QCOMPARE(user.rowText("capturedLaunches", 1)[keptColumn], "Being kept");
        QCOMPARE(user.rowNamed("capturedKernels", "gradient")[1], "2");
        QString said;
        user.answerWith(QMessageBox::Ok, &said);
        doubleClickRow(user, "capturedLaunches", 1);
        QVERIFY2(said.contains("once the application has ended"), qPrintable(said));

        user.selectNamed("capturedKernels", "gradient");
        putFile(go, "");
        EVENTUALLY(capture.isSaved());
        QCOMPARE(rowsOf(user, "capturedLaunches"), 2);
        QCOMPARE(user.rowText("capturedLaunches", 0)[keptColumn], "Kept");
        QCOMPARE(user.rowText("capturedLaunches", 1)[0], "4");
        user.showTab("Failed calls");
        QVERIFY(user.rowText("failedCalls", rowsOf(user, "failedCalls") - 1)[1].contains("CL_INVALID_WORK_GROUP_SIZE"));
        user.showTab("Build logs");
        QVERIFY(user.find<QPlainTextEdit>("capturedBuilds")->toPlainText().contains("undeclared"));
        user.showTab("Transfers");
        QCOMPARE(user.rowText("capturedTransfers", 0).mid(1, 2), QStringList({"write", "16 KiB"}));
        user.showTab("Launches");

        doubleClickRow(user, "capturedLaunches", 0);
        QCOMPARE(user.experiment().title, "gradient, launch 1");
        EVENTUALLY(user.editor()->text(user.editor()->caretLine() - 1).startsWith("kernel void gradient"));
        QCOMPARE(user.run(), "Same as captured");
    }

    void anEditIsShownAsAPatchAndAnotherExpectationIsNotCalledCaptured() {
        WindowDriver user;
        auto* changes = user.window.findChild<QAction*>("sourceChanges");
        auto* menu = qobject_cast<QMenu*>(changes->associatedObjects().front());
        menu->popup({});
        QVERIFY(!changes->isEnabled());
        menu->close();
        startEdges(user);
        EVENTUALLY(captureOf(user).isSaved());
        doubleClickRow(user, "capturedLaunches", 0);
        user.replaceInSource("sum / 9", "sum * 0.5f");
        QString shown;
        user.whenAsked<QDialog>([&](QDialog* dialog) {
            shown = user.find<QPlainTextEdit>("sourceChanges")->toPlainText();
            user.click("copyPatch");
            user.answerWithFile(m_folder->filePath("edit.patch"));
            user.click("savePatch");
            dialog->accept();
        });
        user.click("showSourceChanges");
        QVERIFY2(shown.contains("-    out[Y * SIDE + X] = sum / 9;\n+    out[Y * SIDE + X] = sum * 0.5f;\n"),
                 qPrintable(shown));
        QCOMPARE(QApplication::clipboard()->text(), shown);
        QCOMPARE(fileBytes(m_folder->filePath("edit.patch")), shown.toUtf8());

        user.clickRow("buffers", 1);
        const auto expectation = [&] { return user.experiment().buffers[1].expect; };
        QVERIFY(expectation().reading.isCaptured);
        const QString mine =
            m_folder->filePath("mine" + qt(std::filesystem::path(expectation().file).extension().string()));
        QVERIFY(QFile::copy(QDir(user.session().document().state().folder).filePath(qt(expectation().file)), mine));
        user.answerWithFile(mine);
        user.click("expectBrowse");
        QVERIFY(expectation().file.find("mine") != std::string::npos && !expectation().reading.isCaptured);
        user.session().document().undoStack().undo();
        QVERIFY(expectation().reading.isCaptured);
        user.type("expect", mine);
        QVERIFY(expectation().file == mine.toStdString() && !expectation().reading.isCaptured);
    }

    void aLaunchThatWasNotKeptIsRunAgainFor() {
        WindowDriver user;
        startEdges(user, "--side 32");
        const CaptureController& capture = captureOf(user);
        EVENTUALLY(capture.isSaved());
        const QString first = capture.folder();
        fillIn(user, "another-program", {});
        user.clickRow("capturedLaunches", 5);
        QString asked;
        user.answerWith(QMessageBox::Yes, &asked);
        QTest::keyClick(user.find("capturedLaunches"), Qt::Key_Return);
        QVERIFY2(asked.contains("edges.py --side 32"), qPrintable(asked));
        EVENTUALLY(user.experiment().title == "threshold, launch 5");
        QVERIFY(capture.folder() != first && QDir(first).exists("capture.json"));
        QCOMPARE(user.run(), "Same as captured");
    }

    void aColleaguesCaptureSuppliesNoCommand() {
        WindowDriver user;
        capturing::Listing listing = listingOf({"blur", "gradient", "<b>bold</b>"});
        listing.chosen[2] = {.reason = "it takes an SVM pointer"};
        listing.problems = {"<i>something</i> was left out"};
        QVERIFY(user.window.open(save(listing) + "/capture.json"));
        const CaptureController& capture = captureOf(user);
        EVENTUALLY(capture.isSaved());
        QCOMPARE(user.text("captureNotices"), "<i>something</i> was left out.");
        const QModelIndex name = user.find<QTableView>("capturedLaunches")->model()->index(2, 1);
        QVERIFY(name.data(Qt::ToolTipRole).toString().contains("&lt;b&gt;bold"));
        QString said;
        user.answerWith(QMessageBox::Ok, &said);
        doubleClickRow(user, "capturedLaunches", 2);
        QCOMPARE(said, "It is not kept: it takes an SVM pointer.");

        user.answerWith(QMessageBox::Yes, &said);
        doubleClickRow(user, "capturedLaunches", 1);
        QVERIFY2(said.contains("their-app --fast") && said.contains("Fill in the program"), qPrintable(said));
        QVERIFY(!capture.stage() && user.find<QLineEdit>("captureProgram")->text().isEmpty());
        startEdges(user);
        EVENTUALLY(user.experiment().title == "gradient, launch 1");
        QCOMPARE(capture.shown()->listing.chosen.size(), 1U);
    }

    void aSecondStopKillsWhatIgnoresTheFirst() {
        WindowDriver user;
        startEdges(user, "--stubborn --wait-for never");
        EVENTUALLY(outputOf(user).contains("processes"));
        QString said;
        user.answerWith(QMessageBox::Ok, &said);
        QVERIFY(!user.window.open(save(listingOf({"blur"}))));
        QVERIFY2(said.contains("stop it first"), qPrintable(said));
        user.click("captureStop");
        EVENTUALLY(outputOf(user).contains("not ending"));
        QVERIFY(user.text("captureState").contains("Stop again"));
        user.click("captureStop");
        EVENTUALLY(captureOf(user).isSaved());
        QVERIFY(captureOf(user).shown()->listing.end->wasKilled());
        QVERIFY2(user.text("captureNotices").startsWith("You stopped"), qPrintable(user.text("captureNotices")));
        QCOMPARE(user.rowText("capturedLaunches", 0)[keptColumn], "Kept");
    }

    void stoppingTheReplaysStillWritesTheCapture() {
        WindowDriver user;
        startEdges(user, "--side 1024");
        const CaptureController& capture = captureOf(user);
        EVENTUALLY(capture.stage() != CaptureProcess::Stage::Running);
        for (int presses = 0; presses < 3; ++presses)
            user.click("captureStop");
        EVENTUALLY(capture.isSaved());
        QVERIFY(capture.shown()->listing.end->succeeded());
        QCOMPARE(rowsOf(user, "capturedLaunches"), 6);
        QVERIFY(user.rowText("capturedLaunches", 2)[keptColumn] != "Kept");
    }

    void closingTheWindowLeavesNoProcessAndKeepsTheListing() {
        QStringList processes;
        QString folder;
        {
            WindowDriver user;
            startEdges(user, "--stubborn --wait-for never");
            const QRegularExpression line("processes ([\\d ]+)\\.");
            EVENTUALLY(outputOf(user).contains(line));
            processes = line.match(outputOf(user)).captured(1).split(' ');
            QCOMPARE(std::ranges::count_if(processes, isAlive), 3);
            folder = captureOf(user).folder();
        }
        EVENTUALLY(std::ranges::none_of(processes, isAlive));
        QCOMPARE(capturing::loadListing(folder.toStdString()).launches.size(), 6U);

        const WindowDriver user;
        user.trigger("capturePage");
        QCOMPARE(user.find<QLineEdit>("captureArguments")->text(), "edges.py --stubborn --wait-for never");
        QMenu* recent = user.find<QToolButton>("recentCaptures")->menu();
        emit recent->aboutToShow();
        recent->actions().front()->trigger();
        EVENTUALLY(captureOf(user).isSaved());
        QCOMPARE(captureOf(user).folder(), folder);
    }

    void theProgramGetsItsWordsAndVariablesAndItsOutputIsBounded() {
        WindowDriver user;
        fillIn(user, "sh",
               "-c 'seq 300000; printf \"1%%\\r\\033[1m2%%\\033[0m\\n%s|%s|%s\" \"$0\" \"$GREETING\" \"$PWD\"; exit 3' "
               "'<b>$HOME *'");
        user.find<QPlainTextEdit>("captureEnvironment")->setPlainText("GREETING=a b");
        user.click("capture");
        EVENTUALLY(captureOf(user).isSaved());
        const QString output = outputOf(user);
        QVERIFY2(output.contains("300000\n2%\n<b>$HOME *|a b|" + QDir(CLWB_SOURCE_DIR "/tests/ui").canonicalPath()),
                 qPrintable(output.right(600)));
        QVERIFY(output.count('\n') <= 5000);
        QVERIFY2(user.text("captureNotices").contains("exit code 3") && user.text("captureNotices").contains("layer"),
                 qPrintable(user.text("captureNotices")));
    }

    void aBadRequestIsNamedAndLeavesNoFolder() {
        WindowDriver user;
        for (const auto& [field, text, complaint] : {std::array{"captureProgram", "", "Choose a program"},
                                                     {"captureArguments", "'open", "not closed"},
                                                     {"captureFolder", "no such folder", "no folder 'no such folder'"},
                                                     {"captureLaunches", "1, x", "'x' is not the number"},
                                                     {"captureBudget", "lots", "'lots' is not a size"}}) {
            fillIn(user, "true", {});
            QString said;
            user.answerWith(QMessageBox::Ok, &said);
            user.type(field, text);
            QVERIFY2(said.contains(complaint), qPrintable(said));
            user.find<QLineEdit>(field)->clear();
        }
        fillIn(user, "no-such-program", {});
        user.type("captureBudget", "500 MiB");
        EVENTUALLY(!captureOf(user).stage());
        QVERIFY2(user.text("captureNotices").contains("cannot start 'no-such-program'"),
                 qPrintable(user.text("captureNotices")));
        QVERIFY(QDir(capturesFolder()).isEmpty());
    }

    void deletingRemovesOnlyWhatTheCaptureMade() {
        WindowDriver user;
        capturing::Listing listing = listingOf({"blur", "gradient"});
        listing.chosen[0] = {.experiment = "0-blur/experiment.json"};
        listing.chosen[1] = {.experiment = "mine/experiment.json"};
        const QDir folder(save(listing));
        putFile(folder.filePath("0-blur/experiment.json"), "{}");
        putFile(folder.filePath("mine/experiment.json"), "{}");
        user.window.open(folder.path());
        EVENTUALLY(captureOf(user).isSaved());
        user.answerWith(QMessageBox::Yes);
        user.click("deleteCapture");
        QCOMPARE(folder.entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList{"mine"});
        QVERIFY(captureOf(user).folder().isEmpty());
    }

    void aDamagedListingIsNamedAndAnExperimentMayHaveItsName() {
        WindowDriver user;
        const QString file = save(listingOf({"blur"})) + "/capture.json";
        putFile(file, fileBytes(file).chopped(20));
        user.window.open(file);
        EVENTUALLY(!captureOf(user).isLoading());
        QVERIFY(user.text("captureNotices").startsWith("Cannot read " + file));
        user.session().document().saveAs(file);
        user.trigger("new");
        QVERIFY(user.window.open(file));
        QCOMPARE(user.session().document().path(), file);
    }

    void aKernelsColourFollowsItsFirstLaunchAndNotItsNamesIndex() {
        capturing::Listing listing = listingOf({"clBuildProgram", "second", "first"});
        listing.launches[0].name = listing.indexOfName("first");
        CaptureTimeline timeline;
        timeline.resize(800, 200);
        timeline.setListing(std::make_shared<IndexedListing>(listing));
        const QImage picture = timeline.grab().toImage();
        const auto hueOf = [&](std::size_t launch) {
            return picture.pixelColor((timeline.boxOf({false, launch}).bottomRight() - QPointF(5, 4)).toPoint()).hue();
        };
        QVERIFY(std::abs(hueOf(0) - colorOfKernel(0).hue()) < 5);
        QVERIFY(std::abs(hueOf(1) - colorOfKernel(1).hue()) < 5);
        QCOMPARE(hueOf(2), hueOf(0));
    }

    void crowdedLaunchesShareTheLaneByTheirTime() {
        std::vector<std::string> kernels(40'000, "often");
        for (std::size_t i = 3; i < kernels.size(); i += 4)
            kernels[i] = "seldom";
        CaptureTimeline timeline;
        timeline.resize(800, 200);
        timeline.setListing(std::make_shared<IndexedListing>(listingOf(kernels)));
        const QImage picture = timeline.grab().toImage();
        const QRect box = timeline.boxOf({false, 20'000}).toRect();
        const auto colorAt = [&](int percent) {
            return picture.pixelColor(box.left(), box.top() + box.height() * percent / 100);
        };
        QCOMPARE(colorAt(5), colorOfKernel(0));
        QCOMPARE(colorAt(65), colorOfKernel(0));
        QCOMPARE(colorAt(85), colorOfKernel(1));
    }

    void theTimelineAndTheListFollowEachOther() {
        WindowDriver user;
        std::vector<std::string> kernels(20'000, "often");
        kernels[12'345] = "once";
        user.window.open(save(listingOf(kernels)));
        EVENTUALLY(captureOf(user).isSaved());
        auto* timeline = user.find<CaptureTimeline>("captureTimeline");
        const double wholeNs = timeline->shownNs();
        const auto middleOf = [&](std::size_t launch) { return timeline->boxOf({false, launch}).center().toPoint(); };
        user.selectNamed("capturedKernels", "once");
        QCOMPARE(timeline->grab().toImage().pixelColor(middleOf(12'345) - QPoint(1, 0)), colorOfKernel(1));
        user.click("zoomToCall");
        QVERIFY(timeline->shownNs() < wholeNs / 1000);
        QTest::keyClick(timeline, Qt::Key_Minus);
        QTest::mouseClick(timeline, Qt::LeftButton, {}, middleOf(12'346));
        QCOMPARE(user.find<QTableView>("capturedLaunches")->currentIndex().data(), "12346");
        QCOMPARE(rowsOf(user, "capturedLaunches"), 20'000);
        QTest::keyClick(user.find("capturedLaunches"), Qt::Key_End, Qt::ControlModifier);
        QVERIFY(timeline->rect().contains(middleOf(19'999)));
        QTest::keyClick(timeline, Qt::Key_Home);
        QCOMPARE(timeline->shownNs(), wholeNs);
    }
};

QTEST_MAIN(CaptureTest)
#include "capture_test.moc"
