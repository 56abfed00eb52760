#include "tests/ui/annotation.h"
#include "tests/ui/window_driver.h"

using namespace clwb;
using namespace clwb::ui;

class SanitizeTest : public QObject {
    Q_OBJECT

    /// The lines of the problems that speak of an uninitialised variable.
    static QList<int> uninitializedLines(WindowDriver& user) {
        QList<int> lines;
        for (const Diagnostic& problem : user.session().checker().problems())
            if (problem.code == Code::UninitializedRead || problem.message.find("uninitialized") != std::string::npos)
                lines.append(problem.line);
        return lines;
    }

private slots:
    void init() {
        WindowDriver::resetSettings();
        qunsetenv("CLWB_CLANG");
    }

    void findsARaceOnTheCurrentDeviceAndKeepsItsTimeToItself() {
        WindowDriver user;
        user.window.open(":/kernels/bugs/missing_barrier.json");
        QCOMPARE(user.run(), "Mismatch");
        const DeviceSummary device = user.session().runs().report()->devices.front();
        int recordedRuns = 0;
        connect(&user.session().runs(), &RunController::ran, [&] { ++recordedRuns; });
        user.click("verdictOffer");
        QCOMPARE(user.verdict(), "Kernel fault");
        QVERIFY(user.session().runs().report()->devices.front() == device);
        QVERIFY(user.rowText("problems", 0)[0].contains("race on element"));
        QVERIFY(!annotationAt(user.editor(), 4).isEmpty() && !annotationAt(user.editor(), 5).isEmpty());

        user.replaceInSource("    out[", "    barrier(CLK_LOCAL_MEM_FENCE);\n    out[");
        QTest::keyClick(&user.window, Qt::Key_F6);
        QCOMPARE(user.verdict(), "Passed");
        QVERIFY(user.text("verdictDetail").startsWith("no faults found in 1,024 work-items"));
        EVENTUALLY(user.rowText("diff", 0)[2].endsWith("255"));
        QCOMPARE(user.rowNamed("timings", "launch reverse").value(1), "no time");
        user.showTab("Speed");
        QCOMPARE(user.window.findChild<QLabel*>("speedFacts")->text(), "");
        QCOMPARE(recordedRuns, 0);
    }

    void uncheckedPlacesAreInTheVerdictAndInProblems() {
        WindowDriver user;
        user.replaceInSource("c[i] =",
                             "local int t[1]; event_t e = async_work_group_copy(t, a, 1, 0); wait_group_events(1, &e);"
                             "c[i] =");
        user.trigger("sanitize");
        QCOMPARE(user.verdict(), "Passed");
        QVERIFY(user.text("verdictDetail").contains("not checked"));
        user.showTab("Problems");
        QVERIFY(user.rowNamed("problems", "not checked: races with").value(1).startsWith("vector_add.cl:"));
    }

    void showsProgressAndStops() {
        WindowDriver user;
        user.replaceInSource("c[i] =", "while (((global volatile int *)a)[0] >= 0) {} c[i] =");
        user.trigger("sanitize");
        EVENTUALLY(user.text("verdictDetail").startsWith("tracing the kernel"));
        user.trigger("stop");
        QCOMPARE(user.verdict(), "Stopped");
    }

    void withoutClangTypingIsQuietAndOclgrindStandsIn() {
        qputenv("CLWB_CLANG", "/nonexistent");
        WindowDriver user;
        user.replaceInSource("c[i] =", "/* in no cache */ c[i] =");
        user.waitForCheck();
        QVERIFY(user.session().checker().problems().empty());
        if (!QFile::exists("/usr/lib/oclgrind/liboclgrind-rt-icd.so"))
            QSKIP("Oclgrind is not installed");
        user.trigger("sanitize");
        QCOMPARE(user.verdict(), "Passed");
        QVERIFY(user.text("verdictDetail").startsWith("Oclgrind"));
        user.showTab("Problems");
        QVERIFY(user.rowText("problems", 0)[0].contains("apt install clang-19"));
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.session().runs().report()->devices.front().platform != "Oclgrind");
    }

    void anUnsetVariableIsMarkedOnceAsTheUserTypes() {
        WindowDriver user;
        user.window.open(":/kernels/bugs/unset_sum.json");
        EVENTUALLY(annotationAt(user.editor(), 6).contains("variable 'sum' is uninitialized"));
        QCOMPARE(user.session().checker().problems().at(0).code, Code::UninitializedRead);
        user.replaceInSource("int sum;", "int sum = 0;");
        EVENTUALLY(user.session().checker().problems().empty());

        user.replaceInSource("int sum = 0;", "int sum;");
        EVENTUALLY(!uninitializedLines(user).isEmpty());
        user.trigger("sanitize");
        QCOMPARE(user.verdict(), "Kernel fault");
        QCOMPARE(uninitializedLines(user), QList{7});

        // The pragma makes PoCL give the same warning. It takes the comment's place, so that the lines stay.
        user.replaceInSource("// Adds", "#pragma clang diagnostic warning \"-Wuninitialized\" //");
        user.waitForCheck();
        QCOMPARE(uninitializedLines(user), QList{7});
        QCOMPARE(user.session().checker().problems().at(0).code, Code::CompilerMessage);
    }
};

QTEST_MAIN(SanitizeTest)
#include "sanitize_test.moc"
