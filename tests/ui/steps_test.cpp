#include "core/authoring/memory_strategy.h"
#include "tests/ui/window_driver.h"
#include "ui/timeline/timeline_view.h"

using namespace clwb;
using namespace clwb::ui;

class StepsTest : public QObject {
    Q_OBJECT

    const Environment m_twoDevices{{"POCL_DEVICES", "pthread pthread"}};

private slots:
    void init() { WindowDriver::resetSettings(); }

    void pinsALongLoopsSnapshotsAndStopsIt() {
        WindowDriver user;
        QVERIFY(user.window.open(":/kernels/orbits.json"));
        user.showTab("Steps");
        user.clickRow("steps", 2);
        user.type("every", "2000");
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(user.find<QComboBox>("resultChooser")->currentText(), "path: 1,280 of 1,280 match");
        user.trigger("pinResult");
        EVENTUALLY(user.text("verdict") == "Out of date");
        user.replaceInSource("float dt)", "float dt, int t)");
        user.replaceInSource("float r2 =", "p.x += t == 12345;\nfloat r2 =");
        QCOMPARE(user.run(), "Mismatch");
        QVERIFY(user.text("verdictDetail").contains("snapshot 7 of 10 of path, after 14,000 passes"));

        user.clickRow("steps", 2);
        user.type("every", "100000000");
        user.clickRow("steps", 0);
        user.type("repeat", "1000000000");
        user.pressRun();
        EVENTUALLY(user.text("verdictDetail").contains(" of 1,000,000,000"));
        user.trigger("stop");
        QCOMPARE(user.verdict(), "Stopped");
    }

    void buildsTheTwoDeviceExampleThroughTheForms() {
        WindowDriver user(m_twoDevices);
        user.trigger("new");
        user.click("removeBuffer");
        user.click("removeBuffer");
        user.showTab("Steps");
        user.click("removeStep");
        QVERIFY(user.experiment().buffers.empty() && user.experiment().steps.empty());
        user.editor()->setText(fileBytes(":/kernels/two_devices.cl"));
        user.waitForCheck();
        user.click("addLaunch");
        user.showTab("Parameters");
        user.type("params/N", "128");
        user.showTab("Buffers");
        user.click("addBuffer");
        user.type("fill", "10");
        user.click("addBuffer");
        user.choose("expectKind", "Expression");
        user.type("expect", "i < 64 ? 12 : 22");
        user.showTab("Steps");
        user.type("args/type", "0");
        user.showTab("Regions");
        user.click("splitAcrossQueues");
        QCOMPARE(user.run(), "Mismatch");

        user.showTab("Steps");
        user.clickRow("steps", 1);
        QCOMPARE(user.find<QComboBox>("queue")->currentText(), "1");
        QCOMPARE(user.find<QComboBox>("args/output")->currentText(), "output_1");
        user.type("args/type", "1");
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(user.session().runs().report()->devices.size(), 2U);
        QVERIFY(user.session().runs().report()->results.front().sum == Number(64 * 12 + 64 * 22));
    }

    void addsReordersAndUndoesEveryKindOfStep() {
        WindowDriver user;
        user.showTab("Steps");
        const auto add = [&](const QString& kind, const QString& buffer) {
            user.trigger("add:" + kind);
            user.choose("buffer", buffer);
        };
        add("host_edit", "b");
        QCOMPARE(user.find<QLineEdit>("value")->text(), "b[i] + 1");
        add("upload", "b");
        user.choose("via", "map");
        add("clone", "b");
        add("alias", "clone");
        add("copy", "alias");
        user.choose("to", "a");
        add("download", "a");
        add("snapshot", "a");
        user.choose("via", "host");
        user.type("as", "seen");
        user.choose("expectKind", "Expression");
        user.type("expect", "b[i] + 1");
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(user.rowNamed("sums", "seen").value(2), "2,048 of 2,048 match");

        user.click("stepUp");
        QCOMPARE(user.rowText("steps", 6)[1], "snapshot a");
        QCOMPARE(user.run(), "Mismatch");
        user.find("steps")->setFocus();
        user.trigger("undo");
        QCOMPARE(user.run(), "Passed");
    }

    void aRaceIsToldAndItsWaitsFollowAMove() {
        WindowDriver user;
        user.showTab("Queues");
        user.tick("out_of_order");
        user.showTab("Steps");
        user.click("duplicateStep");
        user.tick("manualWaits");
        user.waitForCheck();
        QVERIFY(user.text("formMessage").contains("they race"));
        user.type("after", "0");
        user.clickRow("steps", 0);
        user.trigger("add:alias");
        user.click("stepUp");
        QCOMPARE(user.experiment().steps[2].after, std::vector<std::string>{"1"});
        user.waitForCheck();
        QVERIFY(user.session().checker().problems().empty());
    }

    void theTimelineZoomsPansAndTells() {
        WindowDriver user(m_twoDevices);
        user.whenAsked<QDialog>([](QDialog* gallery) {
            auto* list = gallery->findChild<QTreeView*>("gallery");
            list->setCurrentIndex(
                list->model()
                    ->match(list->model()->index(0, 0), Qt::DisplayRole, "Two devices", 1, Qt::MatchContains)
                    .value(0));
            gallery->accept();
        });
        user.trigger("examples");
        user.showTab("Timeline");
        QCOMPARE(user.run(), "Passed");
        auto* view = static_cast<TimelineView*>(user.find("timeline"));
        QCOMPARE(view->timeline().lanes.size(), 3U);
        QCOMPARE(view->timeline().lanes[2].title, "queue 1, device 1");
        const Span launch = *std::ranges::find(view->timeline().spans, 2U, &Span::lane);
        const QPoint middle = view->boxOf(launch).center().toPoint();
        QHelpEvent hover(QEvent::ToolTip, middle, view->mapToGlobal(middle));
        QApplication::sendEvent(view, &hover);
        QVERIFY2(QToolTip::text().contains("launch add (step 1)"), qPrintable(QToolTip::text()));

        const auto distance = [&] {
            return view->boxOf(launch).left() - view->boxOf({.startNs = launch.queuedNs}).left();
        };
        const double before = distance();
        QTest::keyClick(view, Qt::Key_Plus);
        QVERIFY(std::abs(distance() - 2 * before) < 1e-6);
        const double left = view->boxOf(launch).left();
        QTest::mousePress(view, Qt::LeftButton, {}, {300, 40});
        QTest::mouseMove(view, {340, 40});
        QTest::mouseRelease(view, Qt::LeftButton, {}, {340, 40});
        QVERIFY(std::abs(view->boxOf(launch).left() - left - 40) < 1e-6);
    }

    void theMemoryPageMeasuresStopsAndApplies() {
        const QTemporaryDir folder;
        WindowDriver user;
        user.waitForCheck();
        user.trigger("memoryPage");
        user.choose("memoryBuffer", "b");
        user.click("measureMemory");
        EVENTUALLY(user.text("measureMemoryState").contains("MiB"));
        user.click("measureMemoryStop");
        QVERIFY(user.text("measureMemoryState").startsWith("Stopped"));
        QVERIFY(user.text("bestStrategy").startsWith("b has 8 KiB. At "));
        if (user.find("applyStrategy")->isEnabled())
            user.click("applyStrategy");
        QCOMPARE(user.find<QPushButton>("applyStrategy")->text(), "Applied");
        user.answerWithFile(folder.filePath("m.csv"));
        user.click("exportMemory");
        QVERIFY(fileBytes(folder.filePath("m.csv")).contains("\npinned_staging,16384,"));
        QCOMPARE(user.run(), "Passed");
    }
};

QTEST_MAIN(StepsTest)
#include "steps_test.moc"
