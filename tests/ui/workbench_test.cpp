#include "tests/ui/annotation.h"
#include "tests/ui/window_driver.h"
#include "ui/editor/opencl_lexer.h"
#include "ui/model/diff_model.h"
#include "ui/regions/region_bar.h"
#include "ui/results/diff_table.h"

using namespace clwb;
using namespace clwb::ui;

class WorkbenchTest : public QObject {
    Q_OBJECT

    static void drag(RegionBar* bar, std::uint64_t from, std::uint64_t to) {
        QTest::mousePress(bar, Qt::LeftButton, {}, bar->pointOf(from));
        QTest::mouseMove(bar, bar->pointOf(to));
        QTest::mouseRelease(bar, Qt::LeftButton, {}, bar->pointOf(to));
    }

    static ElementRange regionOf(WindowDriver& user, const QString& buffer) {
        return user.find<RegionBar>("bar:" + buffer)->contents().regions.at(0).range;
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void opensReadyAndPassesOnF5() {
        WindowDriver user;
        user.waitForCheck();
        QCOMPARE(user.text("verdict"), "Ready");
        QVERIFY(user.window.minimumSizeHint().width() <= 1280 && user.window.minimumSizeHint().height() <= 720);
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.text("verdictDetail").startsWith("2,048 of 2,048 match the host · kernel "));

        EVENTUALLY(!user.rowText("diff", 1)[1].isEmpty());
        const QStringList row = user.rowText("diff", 1);
        QCOMPARE(row[0], "1");
        QCOMPARE(row[3].toInt(), row[1].toInt() + row[2].toInt());
        QCOMPARE(row.mid(4), QStringList({row[3], "0"}));
        QStringList commands;
        for (int i = 0; i < 5; ++i)
            commands.append(user.rowText("timings", i)[0]);
        QCOMPARE(commands, QStringList({"create a", "write b", "launch vector_add", "reference for c", "map c"}));
        QVERIFY(user.rowText("timings", 2)[2].startsWith("median of "));
    }

    void marksAnErrorUntilItIsFixed() {
        WindowDriver user;
        QCOMPARE(user.run(), "Passed");
        CodeEditor* editor = user.editor();
        user.replaceInSource("b[i];", "/* 加 */ oops[i];");
        QCOMPARE(user.text("verdict"), "Out of date");
        user.waitForCheck();

        const long at = static_cast<long>(editor->contents().find("oops"));
        const auto isSquiggled = [&](long position) {
            return editor->SendScintilla(CodeEditor::SCI_INDICATORVALUEAT, CodeEditor::errorIndicator, position) != 0;
        };
        QVERIFY(!isSquiggled(at - 1) && isSquiggled(at) && isSquiggled(at + 3) && !isSquiggled(at + 4));
        QCOMPARE(editor->markersAtLine(6), 1U << CodeEditor::errorMarker);
        QVERIFY(annotationAt(editor, 6).contains("undeclared identifier 'oops'"));
        user.showTab("Build log");
        QVERIFY(user.find<QPlainTextEdit>("buildLog")->toPlainText().contains("oops"));
        QCOMPARE(user.run(), "Build failed");
        editor->setCursorPosition(0, 0);
        user.clickRow("problems", 0);
        QCOMPARE(editor->SendScintilla(CodeEditor::SCI_GETCURRENTPOS), at);

        user.replaceInSource("oops", "b");
        user.waitForCheck();
        QVERIFY(user.session().checker().problems().empty());
        QCOMPARE(editor->markersAtLine(6), 0U);
        QVERIFY(annotationAt(editor, 6).isEmpty());
        QCOMPARE(user.run(), "Passed");
    }

    void highlightsIndentsReplacesAndZooms() {
        WindowDriver user;
        CodeEditor* editor = user.editor();
        editor->recolor();
        const auto styleOf = [&](const char* word) {
            return editor->SendScintilla(CodeEditor::SCI_GETSTYLEAT, static_cast<long>(editor->contents().find(word)));
        };
        QCOMPARE(styleOf("global const"), OpenClLexer::Keyword);
        QCOMPARE(styleOf("size_t"), OpenClLexer::typeStyle);
        QCOMPARE(styleOf("get_global_id"), OpenClLexer::builtInStyle);
        editor->setCursorPosition(4, 1);
        QTest::keyClick(editor, Qt::Key_Return);
        QCOMPARE(editor->indentation(5), 4);

        user.trigger("replace");
        user.type("findText", "[i]");
        user.find<QLineEdit>("replaceText")->setText("[i][i]");
        user.click("replaceAll");
        QVERIFY(editor->text().contains("c[i][i] = a[i][i] + b[i][i];"));
        editor->undo();
        QVERIFY(editor->text().contains("c[i] = a[i] + b[i];"));
        user.trigger("zoomIn");
        QCOMPARE(editor->SendScintilla(CodeEditor::SCI_GETZOOM), 1);
    }

    void changesFlagsAndOffersNoIllegalTransfer() {
        WindowDriver user;
        user.choose("hostPointer", "USE_HOST_PTR");
        QVERIFY(user.text("creationCall").contains("CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR"));
        QVERIFY(user.text("hostPointerMeaning").startsWith("Borrows"));
        user.clickRow("buffers", 2);
        user.choose("hostAccess", "HOST_NO_ACCESS");
        QCOMPARE(user.experiment().buffers[2].download, Via::Default);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.choose("download", "map"));
        QCOMPARE(user.run(), "Passed");

        user.find("buffers")->setFocus();
        user.trigger("undo");
        QCOMPARE(user.find<QComboBox>("download")->currentText(), "map");
        QCOMPARE(user.text("verdict"), "Out of date");
        user.trigger("redo");
        QCOMPARE(user.text("verdict"), "Passed");
    }

    void addsRenamesAndRemovesBuffers() {
        WindowDriver user;
        user.waitForCheck();
        user.replaceInSource("global int *c)", "global int *c, global const short *extra)");
        user.waitForCheck();
        QCOMPARE(user.rowText("buffers", 3).mid(0, 2), QStringList({"extra", "short × N"}));
        user.click("addBuffer");
        QCOMPARE(user.rowText("buffers", 4)[0], "data");
        user.clickRow("buffers", 0);
        user.type("name", "b");
        QVERIFY(user.text("formMessage").contains("already names"));
        user.type("name", "left");
        QCOMPARE(user.experiment().buffers[2].expect.expression, "left[i] + b[i]");
        QCOMPARE(user.run(), "Passed");
        user.click("removeBuffer");
        QCOMPARE(user.run(), "Cannot run");
        QVERIFY(user.text("verdictDetail").contains("there is no buffer 'left'"));
    }

    void runsOnADraggedRegion() {
        WindowDriver user;
        user.waitForCheck();
        user.showTab("Regions");
        drag(user.find<RegionBar>("bar:c"), 515, 1020);
        QCOMPARE(regionOf(user, "c"), (ElementRange{512, 512}));
        user.click("runOnRegion");
        QCOMPARE(user.verdict(), "Passed");
        QVERIFY(user.text("verdictDetail").startsWith("512 of 512"));

        drag(user.find<RegionBar>("bar:a"), 768, 1280);
        QCOMPARE(regionOf(user, "c"), (ElementRange{1024, 512}));
        drag(user.find<RegionBar>("bar:b"), 1536, 1792);
        QCOMPARE(regionOf(user, "a"), (ElementRange{1024, 768}));
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.text("verdictDetail").startsWith("768 of 768"));

        user.type("regionFirst", "100");
        QCOMPARE(regionOf(user, "a").first, 96U);
        QTest::mouseClick(user.find("snap"), Qt::LeftButton, {}, {6, user.find("snap")->height() / 2});
        user.type("regionFirst", "100");
        QCOMPARE(user.run(), "Cannot run");
        QVERIFY(user.text("regionMessage").contains("use element 96 or 128"));

        user.click("runOnWhole");
        QCOMPARE(user.experiment().buffers.size(), 3U);
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.text("verdictDetail").startsWith("2,048 of 2,048"));
    }

    void findsMismatches() {
        WindowDriver user;
        user.replaceInSource("b[i];", "b[i] + (i == 700 || i == 1900);");
        QCOMPARE(user.run(), "Mismatch");
        QVERIFY(user.text("verdictDetail").startsWith("2 of 2,048 differ from the host; c[700]"));
        auto* table = user.find<DiffTable>("diff");
        QCOMPARE(table->current(), 700U);
        user.click("nextMismatch");
        EVENTUALLY(table->current() == 1900U);
        EVENTUALLY(user.rowText("diff", table->currentIndex().row()).last() == "+1");
        QVERIFY(table->currentIndex().data(DiffModel::IsMismatchRole).toBool());
        QVERIFY(!table->model()->index(0, 0).data(DiffModel::IsMismatchRole).toBool());
        user.trigger("nextMismatch");
        EVENTUALLY(table->current() == 700U);
        QWidget* strip = user.find("mismatchStrip");
        QTest::mouseClick(strip, Qt::LeftButton, {}, {strip->width() * 1900 / 2048, 5});
        EVENTUALLY(table->current() == 1900U);
        QTest::keyClick(table, Qt::Key_End);
        QCOMPARE(user.rowText("diff", table->model()->rowCount() - 1)[0], "2047");
    }

    void stopsAnEndlessKernel() {
        WindowDriver user;
        user.replaceInSource("c[i] =", "while (((global volatile int *)a)[0] >= 0) {} c[i] =");
        user.pressRun();
        EVENTUALLY(user.text("verdictDetail").contains("running the kernel vector_add"));
        user.click("stop");
        QCOMPARE(user.verdict(), "Stopped");
        user.replaceInSource(">= 0", "< 0");
        QCOMPARE(user.run(), "Passed");
    }

    void survivesACrash() {
        WindowDriver user;
        user.replaceInSource("c[i] =", "c[i * 100000000000L] =");
        QCOMPARE(user.run(), "Crashed");
        QVERIFY(user.text("verdictDetail").contains("running the kernel vector_add"));
        user.replaceInSource(" * 100000000000L", "");
        QCOMPARE(user.run(), "Passed");
    }

    void marksTheFieldOfABadSize() {
        WindowDriver user;
        user.showTab("Steps");
        user.type("local", "100");
        user.showTab("Parameters");
        QCOMPARE(user.run(), "Cannot run");
        user.clickRow("problems", 0);
        QVERIFY(user.find("local")->hasFocus() && user.find("local")->property("invalid").toBool());
        QVERIFY(user.text("formMessage").contains("does not divide"));
        user.showTab("Parameters");
        user.type("params/N", "1000");
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.text("verdictDetail").startsWith("1,000 of 1,000"));
    }

    void runsOnEditButNeverOnOpen() {
        WindowDriver user;
        user.trigger("runOnEdit");
        user.window.open(":/kernels/float_add.json");
        user.waitForCheck();
        QVERIFY(!user.session().runs().report() && !user.session().runs().isRunning());
        user.replaceInSource("+", "-");
        EVENTUALLY(user.text("verdict") == "Mismatch");
    }

    void explainsAMachineWithoutDrivers() {
        WindowDriver user(Environment{{"OCL_ICD_VENDORS", "/nonexistent/"}});
        user.replaceInSource("+", "*");
        QCOMPARE(user.run(), "Cannot run");
        QVERIFY(user.text("verdictDetail").contains("pocl-opencl-icd"));
        QVERIFY(user.editor()->text().contains("a[i] * b[i]"));
    }
};

QTEST_MAIN(WorkbenchTest)
#include "workbench_test.moc"
