#include "tests/ui/window_driver.h"

using namespace clwb;
using namespace clwb::ui;

class ProfileTest : public QObject {
    Q_OBJECT

    static void openTranspose(WindowDriver& user) {
        user.window.open(":/kernels/transpose.json");
        set(user, "N", "64");
    }

    static void set(WindowDriver& user, const char* name, const char* value) {
        user.session().document().edit({}, [=](Experiment& experiment) { experiment.set(name, value); });
    }

    static bool waitForProfile(WindowDriver& user) {
        return QTest::qWaitFor([&] { return !user.session().profiler().isBusy(); }, patienceMs);
    }

    static int columnOf(WindowDriver& user, const QString& title) {
        const QAbstractItemModel* model = user.find<QTreeView>("profileTable")->model();
        for (int column = 0; column < model->columnCount(); ++column)
            if (model->headerData(column, Qt::Horizontal).toString().startsWith(title))
                return column;
        return -1;
    }

    static QString cell(WindowDriver& user, const QString& line, const QString& title) {
        return user.rowNamed("profileTable", line).value(columnOf(user, title));
    }

    static unsigned costMarksAt(WindowDriver& user, int line) {
        return user.editor()->markersAtLine(line - 1) >> CodeEditor::firstProfileMarker;
    }

    static int caretLine(WindowDriver& user) {
        int line = 0, column = 0;
        user.editor()->getCursorPosition(&line, &column);
        return line + 1;
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void leadsFromTheFindingToTheFix() {
        WindowDriver user;
        openTranspose(user);
        QTest::keyClick(&user.window, Qt::Key_F7, Qt::ShiftModifier); // it runs the experiment first
        QVERIFY(user.session().profiler().isBusy());
        user.testModels();
        QVERIFY(waitForProfile(user));
        QCOMPARE(user.verdict(), "Passed");
        QCOMPARE(user.rowText("profileFindings", 0).value(0),
                 "line 17 reads a column of “tile”: a 32-way bank conflict; pad its rows to 33");
        QVERIFY(user.text("profileNote").contains("not times"));
        QCOMPARE(user.rowText("profileTable", 0).value(0), "17");
        QCOMPARE(cell(user, "17", "Bank ways"), "32 (ideal 1)");
        QCOMPARE(user.find("profileRequest")->accessibleDescription(),
                 "32 banks, with up to 32 words in one; 1 would do");
        user.choose("profileAccess", user.find<QComboBox>("profileAccess")->itemText(1));
        QCOMPARE(user.find("profileRequest")->accessibleDescription(), "4 sectors of 32 bytes");
        QCOMPARE(user.window.minimumSizeHint().expandedTo({1280, 690}), QSize(1280, 690));

        // The margin is reddest at that line, and its tooltip has the counts.
        QVERIFY(costMarksAt(user, 17) > costMarksAt(user, 14) && costMarksAt(user, 14) > 0 &&
                costMarksAt(user, 1) == 0);
        QVERIFY(costMarksAt(user, 17) >= 1U << 8 && costMarksAt(user, 14) < 1U << 8); // only the first is red
        QCOMPARE(caretLine(user), 17);
        user.editor()->setCursorPosition(0, 0);
        user.clickRow("profileFindings", 0);
        QCOMPARE(caretLine(user), 17);
        CodeEditor* editor = user.editor();
        const QPoint inMargin(
            editor->marginWidth(0) + editor->marginWidth(1) + 2,
            static_cast<int>(editor->SendScintilla(CodeEditor::SCI_POINTYFROMPOSITION, 0UL,
                                                   editor->SendScintilla(CodeEditor::SCI_GETCURRENTPOS))) +
                4);
        QHelpEvent hover(QEvent::ToolTip, inMargin, editor->viewport()->mapToGlobal(inMargin));
        QCoreApplication::sendEvent(editor->viewport(), &hover);
        QVERIFY2(QToolTip::text().contains("tile[x][y]: 32 bank ways"), qPrintable(QToolTip::text()));

        // The keys walk the table, and the editor follows.
        auto* table = user.find<QTreeView>("profileTable");
        user.clickRow("profileTable", 0);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Down);
        QCOMPARE(caretLine(user), 14);
        QCOMPARE(QApplication::focusWidget(), table);
        // As text, "5" would come after "17".
        QTest::mouseClick(table->header()->viewport(), Qt::LeftButton, {}, QPoint(10, 5));
        QCOMPARE(user.rowText("profileTable", 0).value(0), "5");
        table->actions().at(columnOf(user, "Bank ways"))->trigger();
        QCOMPARE(user.rowText("profileTable", 0).value(0), "17");

        // The counted bytes hold for each run until an edit.
        for (int run = 0; run < 2; ++run) {
            user.showTab("Speed");
            QVERIFY2(user.text("speedFacts").contains("B/s (counted)"), qPrintable(user.text("speedFacts")));
            if (run == 1)
                set(user, "PAD", "1");
            QCOMPARE(user.run(), "Passed");
        }
        QVERIFY(user.text("speedFacts").contains("B/s (estimated)"));
        user.showTab("Profile");
        QVERIFY(user.text("profileStartState").startsWith("Out of date"));
        QCOMPARE(costMarksAt(user, 17), 0U);
        QCOMPARE(editor->marginWidth(CodeEditor::profileMargin), 0);

        user.click("profileModel");
        user.type("profileSectorBytes", "64");
        user.click("profileStart");
        QVERIFY(waitForProfile(user));
        QVERIFY(user.rowText("profileFindings", 0).value(0).startsWith("No findings"));
        QCOMPARE(cell(user, "17", "Bank ways"), "1");
        QCOMPARE(cell(user, "17", "Sectors"), "2");
        QVERIFY(costMarksAt(user, 17) > 0);
        QCOMPARE(user.window.minimumSizeHint().expandedTo({1280, 690}), QSize(1280, 690));
    }

    void profilesTheChosenStepAndSaysWhyItCannot() {
        WindowDriver user;
        user.window.open(":/kernels/reduction.json");
        set(user, "N", "1000");
        user.showTab("Profile");
        user.choose("profileStep", "1: reduce");
        user.click("profileStart");
        QVERIFY(user.window.findChild<QAction*>("stop")->isEnabled());
        user.click("profileStartStop");
        QCOMPARE(user.text("profileStartState"), "Stopped.");
        user.click("profileStart");
        QVERIFY(waitForProfile(user));
        QCOMPARE(cell(user, "11", "Executions"), "256"); // the partial sums, and not the 1,000 values

        user.replaceInSource("sum += values", "sum += nothing");
        user.click("profileStart");
        QVERIFY(waitForProfile(user));
        user.showTab("Profile");
        QVERIFY2(user.text("profileStartState").startsWith("Cannot profile: reduction.cl:11"),
                 qPrintable(user.text("profileStartState")));
        user.session().document().open(":/kernels/vector_add.json");
        user.showTab("Profile");
        QCOMPARE(user.find<QTreeView>("profileTable")->model()->rowCount(), 0);
        QCOMPARE(user.text("profileStartState"), "");
    }

    void comparesTwoRunsOfTheHistoryAndAPointOfTheTuner() {
        WindowDriver user;
        openTranspose(user);
        QCOMPARE(user.run(), "Passed");
        user.replaceInSource("TILE + PAD", "TILE + PAD + 1");
        QCOMPARE(user.run(), "Passed");
        user.showTab("History");
        user.find<QTreeView>("history")->selectAll();
        user.click("compareRuns");
        user.testModels();
        EVENTUALLY(user.find("comparison")->isEnabled());
        // The earlier run has its own source, without the padding.
        QCOMPARE(user.rowNamed("comparisonTable", "Most bank ways").mid(1),
                 QStringList({"32 at line 17", "1 at line 14"}));
        QVERIFY(user.rowNamed("comparisonTable", "Findings").value(1).contains("pad its rows to 33"));
        QVERIFY2(user.text("comparisonState").contains("the earlier run"), qPrintable(user.text("comparisonState")));
        QVERIFY(user.text("comparisonState").contains("with the source edited"));
        QVERIFY(user.text("comparisonNote").contains("is a CPU"));
        user.find<QDialog>("variantComparison")->close();
        EVENTUALLY(!user.session().measurements().isMeasuring());

        user.session().document().edit({}, [](Experiment& experiment) { experiment.tune = {{"PAD", {"0", "1"}}}; });
        user.trigger("startTuning");
        EVENTUALLY(user.text("tuneState") == "Done.");
        QVERIFY(user.find("comparePoints")->isEnabled());
        auto* points = user.find<QTreeView>("tuneTable");
        const int padColumn = points->model()->headerData(0, Qt::Horizontal) == "PAD" ? 0 : 1;
        user.clickRow("tuneTable", user.rowText("tuneTable", 0).value(padColumn) == "1" ? 0 : 1);
        user.click("comparePoints");
        EVENTUALLY(user.find("comparison")->isEnabled());
        // Rows of 33 floats have no conflict, and rows of 34 put every 16th into one bank.
        QCOMPARE(user.rowNamed("comparisonTable", "Line 17: bank ways").mid(1), QStringList({"1", "2"}));
        const QString registers = user.rowNamed("comparisonTable", "Registers").value(1); // PoCL 6 tells its spills
        QVERIFY2(registers == "the driver does not tell" || registers == "0 B spilled", qPrintable(registers));

        user.click("comparison");
        user.click("comparisonStop");
        EVENTUALLY(user.text("comparisonState") == "Stopped.");
        user.click("comparison"); // closing the window ends the measurement
        user.find<QDialog>("variantComparison")->close();
        EVENTUALLY(!user.session().measurements().isMeasuring());

        // The point that is the current experiment is not compared with itself.
        user.clickRow("tuneTable", user.rowText("tuneTable", 0).value(padColumn) == "0" ? 0 : 1);
        user.click("comparePoints");
        EVENTUALLY(user.find("comparison")->isEnabled());
        QStringList ways = user.rowNamed("comparisonTable", "Line 17: bank ways").mid(1);
        ways.sort();
        QCOMPARE(ways, QStringList({"1", "2"}));
    }
};

QTEST_MAIN(ProfileTest)
#include "profile_test.moc"
