#include "core/platform/files.h"
#include "tests/ui/window_driver.h"
#include "ui/style/plot.h"

using namespace clwb;
using namespace clwb::ui;

class SpeedTest : public QObject {
    Q_OBJECT

    static int rows(const WindowDriver& user, const char* table) {
        return user.find<QAbstractItemView>(table)->model()->rowCount();
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void theVerdictComesFirstAndStopKeepsIt() {
        WindowDriver user;
        QString atVerdict;
        const auto once = connect(&user.session().runs(), &RunController::reportChanged, this, [&] {
            atVerdict = user.window.findChild<QLabel*>("verdictDetail")->text();
            QTimer::singleShot(0, this, [&] { user.trigger("stop"); });
        });
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(atVerdict, "2,048 of 2,048 match the host · timing…");
        QCOMPARE(user.text("verdictDetail"), "2,048 of 2,048 match the host");
        disconnect(once);
        user.run();
        QCOMPARE(user.run(), "Passed");
        QVERIFY(!user.session().runs().speedUp());
        user.replaceInSource("c[i] =", "for (volatile int k = 0; k < 1000; ++k) {} c[i] =");
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.session().runs().speedUp().value().ratio < 1);
    }

    void showsTheSamplesAndTheRoofline() {
        WindowDriver user;
        user.window.open(":/kernels/tuned_add.json");
        user.showTab("Speed");
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.text("speedFacts").startsWith("Median "));
        QCOMPARE(std::size_t(user.find<QCustomPlot>("samples")->graph(0)->dataCount()),
                 user.session().runs().report()->kernels[0].seriesNs.size());
        user.click("measureCeilings");
        EVENTUALLY(user.text("measureCeilingsState").startsWith("Memory "));
        QCOMPARE(user.find<QCustomPlot>("roofline")->graph(0)->dataMainKey(0), 1.0 / 12);
        QVERIFY(user.text("speedFacts").contains("ceiling"));
        user.showTab("Code");
        EVENTUALLY(user.find<QPlainTextEdit>("compiledCode")->toPlainText().startsWith("// tuned_add: "));
    }

    void historyOutlastsTheWindowAndRestoresWithUndo() {
        {
            WindowDriver first;
            QCOMPARE(first.run(), "Passed");
            first.replaceInSource("a[i] + b[i]", "a[i] - b[i]");
            first.showTab("Parameters");
            first.type("params/N", "64");
            QCOMPARE(first.run(), "Mismatch");
        }
        WindowDriver user;
        user.showTab("History");
        user.testModels();
        QCOMPARE(user.rowText("history", 1)[1], "Passed");
        const QString diff = user.find<QPlainTextEdit>("historyDiff")->toPlainText();
        QVERIFY2(diff.contains("+    c[i] = a[i] - b[i];") && diff.contains("64"), qPrintable(diff));
        user.click("restoreRun");
        QVERIFY(user.editor()->text().contains("a[i] - b[i]"));
        QCOMPARE(user.experiment().params[0].second, "64");
        user.find("history")->setFocus();
        user.trigger("undo");
        QVERIFY(!user.session().document().isModified());
        user.window.open(":/kernels/float_add.json");
        QCOMPARE(rows(user, "history"), 0);
    }

    void restoringFollowsSaveAsAndLeavesOtherFilesAlone() {
        const QTemporaryDir folder;
        putFile(folder.filePath("other.cl"), "// other");
        WindowDriver user;
        QCOMPARE(user.run(), "Passed");
        Document& document = user.session().document();
        document.saveAs(folder.filePath("e.json"));
        document.edit({}, [](Experiment& experiment) { experiment.sources = {"other.cl"}; });
        user.trigger("press:restoreRun");
        QCOMPARE(user.experiment().sources, std::vector<std::string>{"e.cl"});
        QVERIFY(!document.isModified());
    }

    void tunesAndAppliesTheBest() {
        WindowDriver user;
        user.window.open(":/kernels/tuned_add.json");
        user.replaceInSource("a[i] + b[i]", "WIDTH == 2 ? a[i] + b[i] : a[i]");
        user.trigger("tunePage");
        user.testModels();
        user.type("tune/WIDTH", "1, 2");
        user.type("tune/LOCAL", "32, 128");
        user.type("constraints", "LOCAL * WIDTH > 64");
        user.click("tune");
        EVENTUALLY(user.text("tuneState") == "Done.");
        QCOMPARE(user.rowText("tuneTable", 0).mid(0, 3), QStringList({"2", "128", "Passed"}));
        QCOMPARE(user.rowText("tuneTable", 1).mid(0, 3), QStringList({"1", "128", "Mismatch"}));
        QCOMPARE(user.find<QCustomPlot>("tuneProgress")->graph(0)->dataCount(), 1);
        const QTemporaryDir folder;
        user.answerWithFile(folder.filePath("best.h"));
        user.click("saveBest");
        EVENTUALLY(QFile::exists(folder.filePath("best.h")));
        QVERIFY(readFile(folder.filePath("best.h").toStdString())
                    .ends_with("#define WIDTH 2\n#define LOCAL 128\n#endif\n"));
        user.click("applyBest");
        QCOMPARE(user.text("tuneState"), "Done.");
        user.replaceInSource("Vector add", "Add");
        QVERIFY(user.text("tuneState").startsWith("Out of date"));
        QCOMPARE(user.run(), "Passed");
    }

    void stopKeepsWhatWasFound() {
        WindowDriver user;
        user.window.open(":/kernels/tuned_add.json");
        user.replaceInSource("c[i] =",
                             "while (get_local_size(0) == 256 && *(global volatile float *)a >= 0) {} c[i] =");
        user.trigger("startTuning");
        EVENTUALLY(user.text("tuneState").contains("LOCAL=256"));
        user.trigger("stop");
        EVENTUALLY(user.text("tuneState") == "Stopped.");
        QCOMPARE(rows(user, "tuneTable"), 2);
        QVERIFY(user.text("tuneFindings").startsWith("Fastest so far: WIDTH=1"));
    }

    void sweepsTheSizeAndRunsOnAllDevices() {
        WindowDriver user(Environment{{"POCL_DEVICES", "pthread pthread"}});
        user.replaceInSource("a[i] + b[i]", "get_global_size(0) > 2048 ? 0 : a[i] + b[i]");
        user.trigger("startSweep");
        EVENTUALLY(user.text("sweepState") == "Done.");
        QCOMPARE(user.rowText("sweepTable", 8).mid(0, 2), QStringList({"4,096", "Mismatch"}));
        QCOMPARE(user.find<QCustomPlot>("sweepTimes")->graph(2)->dataCount(), 8);
        user.trigger("runOnAll");
        EVENTUALLY(user.text("devicesState") == "Done.");
        QVERIFY(user.text("devicesFindings").startsWith("2 of 2 devices passed."));
    }
};

QTEST_MAIN(SpeedTest)
#include "speed_test.moc"
