#include "tests/ui/window_driver.h"
#include "ui/debug/debug_marks.h"
#include "ui/plots/picture_view.h"

#include <QDialogButtonBox>

using namespace clwb;
using namespace clwb::ui;

namespace {

constexpr const char* helperHeader = R"(int twice(int value)
{
    int doubled = 2 * value;
    return doubled;
}
)";

constexpr const char* twoKernels = R"(#include "helper.h"
kernel void fill(global int *a)
{
    a[get_global_id(0)] = 10 * get_global_id(0);
}
kernel void add(global const int *a, global int *out, int passes)
{
    int i = get_global_id(0), unset;
    int2 v = (int2)(i, 1);
    int total = twice(a[i]);
    for (int k = 0; k < passes; ++k)
        total += k & 3;
    if (i % 2 == 0)
        v.y = total;
    if (i < 7)
        out[i] = total + v.x;
}
)";

constexpr const char* twoLaunches = R"({"format": 1, "source": "k.cl", "params": {"N": 8, "GROUP": 4, "PASSES": 4},
  "buffers": [{"name": "a", "type": "int", "count": "N"},
              {"name": "out", "type": "int", "shape": [2, "N / 2"], "fill": "0",
               "expect": "i < 7 ? 21 * i + PASSES / 4 * 6 : 0"}],
  "steps": [{"launch": "fill", "global": ["N"], "local": ["GROUP"]},
            {"launch": "add", "global": ["N"], "local": ["GROUP"], "args": {"passes": "PASSES"}}]})";

class DebugDriver : public WindowDriver {
public:
    DebugController& debugger() { return session().debugger(); }

    void openTwoLaunches() {
        putFile(m_folder.filePath("helper.h"), helperHeader);
        putFile(m_folder.filePath("k.cl"), twoKernels);
        putFile(m_folder.filePath("k.json"), twoLaunches);
        window.open(m_folder.filePath("k.json"));
    }
    QString pathOf(const QString& file) const { return m_folder.filePath(file); }

    /// Why the recording failed, or an empty text.
    QString waitForRecording() {
        if (!debugger().isRecording())
            return "no recording was started";
        if (!QTest::qWaitFor([this] { return !debugger().isRecording(); }, patienceMs))
            return "the recording did not end";
        return QString::fromStdString(debugger().failure());
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        window.activateWindow(); // without a window manager, nothing does so after a dialog
        if (QTest::qWaitForWindowActive(&window))
            QTest::keyClick(&window, key, modifiers);
    }

    /// The file and line that are highlighted.
    QString place() const {
        return QString::fromStdString(editor()->fileName()) + ":" +
               QString::number(DebugMarks::of(*editor()).currentLine());
    }
    QString item() const { return find<QLineEdit>("debuggedItem")->text(); }
    QString variable(const QString& name) const {
        const QAbstractItemModel* model = find<QTreeView>("variables")->model();
        const QModelIndex row = model->match(model->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly).value(0);
        return row.siblingAtColumn(1).data().toString();
    }

    QPoint pointOf(int line, int column) const {
        const long position = editor()->positionFromLineIndex(line - 1, column);
        return QPoint(static_cast<int>(editor()->SendScintilla(CodeEditor::SCI_POINTXFROMPOSITION, 0UL, position)),
                      static_cast<int>(editor()->SendScintilla(CodeEditor::SCI_POINTYFROMPOSITION, 0UL, position))) +
               QPoint(3, 5);
    }
    void clickLine(int line) const {
        editor()->ensureLineVisible(line - 1);
        editor()->setFirstVisibleLine(std::max(0, line - 5));
        QTest::mouseClick(editor()->viewport(), Qt::LeftButton, {}, pointOf(line, 4));
    }
    QString tipAt(int line, int column) const {
        QHelpEvent event(QEvent::ToolTip, pointOf(line, column), editor()->mapToGlobal(pointOf(line, column)));
        QApplication::sendEvent(editor()->viewport(), &event);
        return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
    }

    void clickCell(const QString& name, int row, int column) const {
        auto* view = find<QAbstractItemView>(name);
        view->scrollTo(view->model()->index(row, column));
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                          view->visualRect(view->model()->index(row, column)).center());
    }

    void setCondition(const QString& condition) {
        press(Qt::Key_F9, Qt::ShiftModifier);
        auto* dialog = find<QInputDialog>({});
        dialog->setTextValue(condition);
        dialog->accept();
    }

    /// Right-clicks, and chooses the context menu's first entry. Returns that entry's text.
    QString chooseFromContextMenu(QWidget* widget, QPoint point) {
        QString chosen;
        QTimer chooser;
        QObject::connect(&chooser, &QTimer::timeout, [&] {
            if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
                chosen = menu->actions().front()->iconText();
                menu->setActiveAction(menu->actions().front());
                QTest::keyClick(menu, Qt::Key_Return);
                menu->close();
            }
        });
        chooser.start(0);
        QTest::mousePress(widget, Qt::RightButton, {}, point);
        QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget->mapToGlobal(point));
        QApplication::sendEvent(widget, &event);
        chooser.stop();
        QTest::mouseRelease(widget, Qt::RightButton, {}, point);
        return chosen;
    }

    QString shownTab(const QString& tabs) const {
        return find<QTabWidget>(tabs)->tabText(find<QTabWidget>(tabs)->currentIndex());
    }

private:
    QTemporaryDir m_folder;
};

} // namespace

class DebugTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        WindowDriver::resetSettings();
        qunsetenv("CLWB_CLANG");
    }

    void goesFromAMismatchInATiledProductToTheFaultyLine() {
        DebugDriver user;
        user.window.open(":/kernels/bugs/wrong_tile.json");
        QCOMPARE(user.run(), "Mismatch");
        user.click("verdictDebug");
        QCOMPARE(user.waitForRecording(), "");
        user.testModels();
        QCOMPARE(user.place(), "wrong_tile.cl:17");
        QCOMPARE(user.item(), "(8, 0)");
        QCOMPARE(user.text("debugWriter"),
                 "c[0, 8] was last written by the launch of product (step 0 of the experiment).");
        QVERIFY(user.text("debugComparison").contains("agrees with the plain run in the 64 values"));
        QCOMPARE(user.rowText("accesses", 0), QStringList({"write", "c[8]", "1920"}));
        user.selectNamed("variables", "sum");
        user.click("goToOrigin");
        QCOMPARE(user.place(), "wrong_tile.cl:14");
        user.click("goBack");

        user.clickLine(14);
        user.press(Qt::Key_F4, Qt::ControlModifier);
        QCOMPARE(user.place(), "wrong_tile.cl:14");
        QCOMPARE(user.variable("sum"), "• 1920");
        user.showTab("Loop");
        user.testModels();
        QVERIFY(user.text("loopTitle").startsWith("The loop on line 13, with 8 passes."));
        user.clickRow("loopTable", 1);
        QCOMPARE(user.place(), "wrong_tile.cl:14");
        QCOMPARE(user.variable("k"), "1");
        QCOMPARE(user.rowText("accesses", 1), QStringList({"read", "tb[1][0]", "144"}));

        user.clickRow("accesses", 1);
        user.press(Qt::Key_B, Qt::ControlModifier);
        QCOMPARE(user.place(), "wrong_tile.cl:11");
        QVERIFY(user.editor()->text(10).contains("b[(t + y) * n + x]"));
        QCOMPARE(user.item(), "(8, 1)");
        QCOMPARE(user.rowText("accesses", 0), QStringList({"read", "b[144]", "144"}));
        QVERIFY(user.editor()->lineNotes().at(11).text.contains("b[144]"));
        user.showTab("Group");
        user.selectNamed("variables", "col");
        QCOMPARE(user.rowText("groupGrid", 1).join(' '), "8 9 10 11 12 13 14 15");

        user.click("goBack");
        QCOMPARE(user.place(), "wrong_tile.cl:14");
        QCOMPARE(user.item(), "(8, 0)");
        user.showTab("Local");
        user.testModels();
        user.choose("localArray", "tb");
        QCOMPARE(user.rowText("localGrid", 2).join(' '), "160 161 162 163 164 165 166 167");
        user.clickCell("localGrid", 2, 3);
        QCOMPARE(user.place(), "wrong_tile.cl:11");
        QCOMPARE(user.item(), "(11, 2)");
        QCOMPARE(user.window.minimumSizeHint().expandedTo({1280, 690}), QSize(1280, 690));

        user.replaceInSource("n + x];", "n + col];");
        QVERIFY(user.text("debugState").contains("stale"));
        QVERIFY(user.editor()->lineNotes().empty());
        QCOMPARE(user.place(), "wrong_tile.cl:0");
        user.editor()->undo();
        user.editor()->undo();
        QCOMPARE(user.place(), "wrong_tile.cl:11");
        user.replaceInSource("n + x];", "n + col];");
        QCOMPARE(user.run(), "Passed");
        user.click("recordAgain");
        QCOMPARE(user.waitForRecording(), "");
        QVERIFY(!user.debugger().isStale());
        QCOMPARE(user.item(), "(11, 2)");

        user.click("endDebugging");
        QCOMPARE(user.shownTab("setupTabs"), "Buffers");
        QCOMPARE(user.shownTab("outputTabs"), "Results");
        QVERIFY(user.editor()->lineNotes().empty());
        QTest::keyClick(user.find("diff"), Qt::Key_End); // the run's values outlast the recording
        EVENTUALLY(user.rowNamed("diff", "c[15, 15]").contains("2160"));
    }

    void stepsBothWaysAndFollowsAValueIntoAnEarlierLaunch() {
        DebugDriver user;
        user.openTwoLaunches();
        QCOMPARE(user.run(), "Passed");
        auto* table = user.find<QTreeView>("diff");
        QCOMPARE(user.chooseFromContextMenu(table->viewport(), table->visualRect(table->model()->index(2, 0)).center()),
                 "Debug this");
        QCOMPARE(user.waitForRecording(), "");
        user.testModels();
        QCOMPARE(user.place(), "k.cl:16");
        QCOMPARE(user.item(), "2");
        QCOMPARE(user.variable("unset"), "never set");
        QCOMPARE(user.variable("v"), "(2, 46)");
        QCOMPARE(user.tipAt(16, 18), "int total = 46");
        QCOMPARE(user.tipAt(16, 27), "int v.x = 2");

        // What is opened stays open, and the items that skipped the line are grey.
        auto* variables = user.find<QTreeView>("variables");
        variables->expand(user.indexNamed("variables", "v"));
        user.clickRow("variables", user.indexNamed("variables", "total").row());
        user.press(Qt::Key_F10, Qt::ControlModifier);
        user.press(Qt::Key_F10, Qt::ControlModifier);
        QCOMPARE(user.place(), "k.cl:14");
        QVERIFY(variables->isExpanded(user.indexNamed("variables", "v")));
        QCOMPARE(user.variable("v"), "• (2, 46)");
        QCOMPARE(user.rowText("groupGrid", 0), QStringList({"6", "–", "46", "–"}));
        user.clickCell("groupGrid", 0, 1);
        QCOMPARE(user.item(), "1");
        QCOMPARE(user.place(), "k.cl:13");
        QVERIFY(user.text("debugRemark").startsWith("Work-item 1 was never at line 14"));
        user.type("debuggedItem", "two");
        QVERIFY(user.text("debugRemark").contains("global id"));
        user.type("debuggedItem", "2");
        QCOMPARE(user.variable("i"), "2");

        // Breakpoints.
        QTest::keyClick(user.find("traceSlider"), Qt::Key_Home);
        QVERIFY(user.text("stepNumber").startsWith("Step 1 of "));
        user.press(Qt::Key_F2);
        QVERIFY(user.text("debugRemark").startsWith("There is no breakpoint."));
        user.clickLine(12);
        QTest::mouseClick(user.editor()->viewport(), Qt::LeftButton, {}, {8, user.pointOf(12, 0).y()});
        user.press(Qt::Key_F2);
        QCOMPARE(user.variable("k"), "0");
        user.setCondition("k == 2");
        user.press(Qt::Key_F2);
        QCOMPARE(user.variable("total"), "• 43");
        user.press(Qt::Key_F2, Qt::ControlModifier);
        QCOMPARE(user.text("debugRemark"), "This work-item stops at no breakpoint before this step.");
        user.setCondition("kay == 2");
        user.press(Qt::Key_F2);
        QVERIFY2(user.text("debugRemark").contains("kay"), qPrintable(user.text("debugRemark")));

        // Into a header and out again.
        user.clickLine(9);
        user.press(Qt::Key_F4, Qt::ControlModifier);
        user.press(Qt::Key_F11);
        QCOMPARE(user.place(), "k.cl:10");
        const Moment call = user.debugger().moment();
        user.press(Qt::Key_F11);
        user.press(Qt::Key_F11);
        QCOMPARE(user.place(), "helper.h:3");
        QCOMPARE(user.variable("doubled"), "• 40");
        user.clickRow("callStack", 1);
        QCOMPARE(user.place(), "k.cl:10");
        QCOMPARE(user.variable("i"), "2");
        user.press(Qt::Key_F11, Qt::ShiftModifier | Qt::ControlModifier);
        QVERIFY(user.debugger().moment() == call);

        QCOMPARE(user.rowText("accesses", 0), QStringList({"read", "a[2]", "20"}));
        QTest::keyClick(user.find("accesses"), Qt::Key_Return);
        QCOMPARE(user.waitForRecording(), "");
        QCOMPARE(user.place(), "k.cl:4");
        QCOMPARE(user.text("debugWriter"), "a[2] was last written by the launch of fill (step 0 of the experiment).");
        user.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(user.place(), "k.cl:10");

        for (QWidget* widget : user.window.findChildren<QWidget*>())
            if (widget->isVisible() && !widget->objectName().isEmpty() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
                !widget->inherits("QTabWidget") && !widget->inherits("QTabBar"))
                QVERIFY2(!QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty(),
                         qPrintable(widget->objectName()));

        user.showTab("Results");
        user.showTab("Picture");
        auto* map = static_cast<PictureView*>(user.find("picture"));
        EVENTUALLY(!map->image("Output").isNull());
        QCOMPARE(user.chooseFromContextMenu(map, map->pointOf("Output", 1.5, 3.5).toPoint()), "Debug this");
        QCOMPARE(user.waitForRecording(), "");
        QCOMPARE(user.text("debugWriter"), "Nothing wrote out[1, 3]: it still holds its fill.");
        QCOMPARE(user.place(), "k.cl:0");

        user.window.open(":/kernels/vector_add.json");
        QVERIFY(!user.debugger().isActive());
        QCOMPARE(user.shownTab("setupTabs"), "Buffers");
    }

    void aTypedItemPastTheBudgetOffersLessOrALaterPart() {
        DebugDriver user;
        user.openTwoLaunches();
        user.session().document().edit({}, [](Experiment& experiment) {
            experiment.set("N", "1024");
            experiment.set("GROUP", "1024");
            experiment.set("PASSES", "1000");
        });
        user.whenAsked<QDialog>([&](QDialog* dialog) {
            user.type("itemToDebug", "5,x");
            QVERIFY(dialog->isVisible());
            user.choose("launchToDebug", "step 1 (launch add)");
            user.type("itemToDebug", "5");
        });
        user.trigger("debugItem");
        QCOMPARE(user.waitForRecording(), "");
        QCOMPARE(user.item(), "5");
        QVERIFY(user.text("debugComparison").contains("there was no current plain run"));
        QVERIFY(user.text("debugState").contains("ran out of room"));
        QCOMPARE(user.rowText("groupGrid", 63).size(), 16);
        const auto recordFromStep = [&](int number) {
            user.whenAsked<QInputDialog>([number](QInputDialog* dialog) {
                dialog->setIntValue(number);
                dialog->accept();
            });
            user.click("recordAnotherPart");
            return user.waitForRecording();
        };

        QCOMPARE(recordFromStep(3000), "");
        QVERIFY(user.text("stepNumber").startsWith("Step 3,000 of "));
        QTest::keyClick(user.find("traceSlider"), Qt::Key_End);
        QCOMPARE(user.rowText("accesses", 0), QStringList({"write", "out[5]", "1605"}));

        user.click("recordOnlyThisItem");
        QCOMPARE(user.waitForRecording(), "");
        QCOMPARE(user.place(), "k.cl:16");
        QCOMPARE(recordFromStep(1), "");
        QVERIFY(user.find<QSlider>("traceSlider")->maximum() > 3000);
        QVERIFY(user.window.findChild<QLabel*>("debugState")->isHidden());
    }

    void aFindingOfSanitizeLeadsToItsItemAndLine() {
        DebugDriver user;
        user.window.open(":/kernels/bugs/no_bounds_check.json");
        user.trigger("sanitize");
        QCOMPARE(user.verdict(), "Kernel fault");
        user.click("debugFinding");
        QCOMPARE(user.waitForRecording(), "");
        QCOMPARE(user.item(), "1000");
        QCOMPARE(user.place(), "no_bounds_check.cl:4");
        QCOMPARE(user.rowText("accesses", 0)[0], "invalid read");
        QVERIFY(!user.text("stepFaults").isEmpty());
        QVERIFY(user.text("debugComparison").contains("may crash or hang"));

        user.click("endDebugging");
        user.click("verdictDebug");
        QCOMPARE(user.waitForRecording(), "");
        QCOMPARE(user.item(), "1000");
        user.type("debuggedItem", "3"); // of another group
        QCOMPARE(user.waitForRecording(), "");
        QCOMPARE(user.item(), "3");
        QCOMPARE(user.place(), "no_bounds_check.cl:4");
    }

    void aRecordingThatDiffersFromThePlainRunSaysSo() {
        DebugDriver user;
        user.openTwoLaunches();
        // The address of a private variable depends on how the kernel was built.
        user.replaceInSource("total + v.x;", "(int)(size_t)&total;");
        QCOMPARE(user.run(), "Mismatch");
        user.click("verdictDebug");
        QCOMPARE(user.waitForRecording(), "");
        QVERIFY2(user.text("debugComparison").contains("differs from the plain run in 4 of 4 values"),
                 qPrintable(user.text("debugComparison")));
    }

    void aConditionThatCannotBeParsedIsRefusedAsItIsTyped() {
        DebugDriver user;
        user.press(Qt::Key_F9, Qt::ShiftModifier);
        auto* dialog = user.find<QInputDialog>({});
        const QPushButton* ok = dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
        dialog->setTextValue("k ==");
        QVERIFY(!ok->isEnabled() && dialog->labelText().contains("not a condition"));
        dialog->setTextValue("k == 2");
        QVERIFY(ok->isEnabled());
    }

    void aRecordingThatIsStoppedOrFailsSaysSo() {
        DebugDriver user;
        user.debugger().debugItem({}, {});
        user.trigger("stop");
        QCOMPARE(user.waitForRecording(), "The recording was stopped.");
        QCOMPARE(user.text("debugState"), "The recording was stopped.");
        user.replaceInSource("b[i]", "missing[i]");
        user.click("recordAgain");
        QVERIFY(user.waitForRecording().contains("missing"));
        QVERIFY(user.text("debugState").contains("vector_add.cl:"));
    }

    void breakpointsFollowEditsAndReloads() {
        DebugDriver user;
        user.openTwoLaunches();
        const auto lines = [&] {
            QList<int> found;
            for (const Breakpoint& breakpoint : DebugMarks::of(*user.editor()).breakpoints())
                found.append(breakpoint.place.line);
            return found;
        };
        user.clickLine(12);
        user.press(Qt::Key_F9);
        QCOMPARE(lines(), QList{12});
        const QByteArray reloaded = "// one\n// two\n" + QByteArray(twoKernels);
        putFile(user.pathOf("k.cl"), reloaded);
        EVENTUALLY(user.editor()->contents() == reloaded.toStdString());
        QCOMPARE(lines(), QList{14});
        user.replaceInSource("// one\n", "");
        QCOMPARE(lines(), QList{13});
        user.clickLine(13);
        user.press(Qt::Key_F9);
        QVERIFY(lines().isEmpty());
    }

    void replacingAnEditorsTextGivesExactlyThatText() {
        QRandomGenerator random(14);
        CodeEditor editor("");
        for (int round = 0; round < 500; ++round) {
            std::string text;
            for (int length = random.bounded(8); length > 0; --length)
                text += std::array{"a", "é", "\n", "\r\n"}[random.bounded(4U)];
            editor.setContents(text);
            QCOMPARE(editor.contents(), text);
        }
    }
};

QTEST_MAIN(DebugTest)
#include "debug_test.moc"
