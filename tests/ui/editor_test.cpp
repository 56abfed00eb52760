#include "tests/ui/window_driver.h"
#include "ui/editor/soft_breaks.h"
#include "ui/model/strings.h"

using namespace clwb;
using namespace clwb::ui;

namespace {

constexpr const char* kernelText = R"(#include "inc/util.h"
#if WIDE
float half_of(float v) { return v / 2; }
#else
int half_of(int v) { return v / 2; }
#endif
#ifndef cl_khr_byte_addressable_store
#error never
#endif
kernel void k(global int *out) {
    const Pair pair = {1, 2};
    int i = get_global_id(0);

    out[i] = twice(pair.second) + half_of(i) + WIDE;
}
)";

/// The window, on an experiment with a header.
class Editing : public WindowDriver {
public:
    Editing() {
        putFile(m_folder.filePath("inc/util.h"),
                "typedef struct { int first, second; } Pair;\n\nint twice(int v) { return 2 * v; }\n");
        putFile(m_folder.filePath("k.cl"), kernelText);
        putFile(m_folder.filePath("k.json"), R"({"format": 1, "source": "k.cl", "defines": {"WIDE": 0},
            "buffers": [{"name": "out", "type": "int", "count": 8}], "steps": [{"launch": "k", "global": [8]}]})");
        window.open(m_folder.filePath("k.json"));
        waitForCheck();
    }

    long positionIn(const char* word, int line) const {
        return editor()->positionOf(line, static_cast<int>(editor()->text(line - 1).indexOf(word)) + 2);
    }

    QPoint pointIn(const char* word, int line) const {
        editor()->showLine(line);
        const long position = positionIn(word, line);
        return {static_cast<int>(editor()->SendScintilla(CodeEditor::SCI_POINTXFROMPOSITION, 0UL, position)) + 1,
                static_cast<int>(editor()->SendScintilla(CodeEditor::SCI_POINTYFROMPOSITION, 0UL, position)) + 4};
    }

    QString place() const { return qt(editor()->fileName()) + ":" + QString::number(editor()->caretLine()); }

    bool isDimmed(int line) const {
        return editor()->SendScintilla(CodeEditor::SCI_INDICATORVALUEAT, CodeEditor::dimmingIndicator,
                                       editor()->positionOf(line, 2)) != 0;
    }

private:
    QTemporaryDir m_folder;
};

} // namespace

class EditorTest : public QObject {
    Q_OBJECT

private slots:
    void init() { WindowDriver::resetSettings(); }

    void goesToDefinitionsAndBack() {
        Editing user;
        user.editor()->SendScintilla(CodeEditor::SCI_GOTOPOS, user.positionIn("twice", 14));
        QTest::keyClick(user.editor(), Qt::Key_F12);
        QCOMPARE(user.place(), "inc/util.h:3");
        QTest::keyClick(user.editor(), Qt::Key_F12, Qt::ControlModifier);
        QCOMPARE(user.place(), "k.cl:14");
        EVENTUALLY(user.isDimmed(3));
        QTest::mouseClick(user.editor()->viewport(), Qt::LeftButton, Qt::ControlModifier, user.pointIn("half_of", 14));
        QCOMPARE(user.place(), "k.cl:5"); // the one that is compiled
        QTest::mouseClick(user.editor()->viewport(), Qt::LeftButton, Qt::ControlModifier, user.pointIn("WIDE", 14));
        QCOMPARE(user.window.focusWidget()->objectName(), "defines/WIDE");
    }

    void hoveringShowsTheType() {
        const Editing user;
        for (const auto& [word, line, expected] : {std::tuple("out", 14, "global int *out"),
                                                   {"pair", 14, "const Pair pair"},
                                                   {"second", 14, "int second"},
                                                   {"get_global_id", 12, "size_t get_global_id("}}) {
            const QPoint point = user.pointIn(word, line);
            QHelpEvent hover(QEvent::ToolTip, point, user.editor()->viewport()->mapToGlobal(point));
            QApplication::sendEvent(user.editor()->viewport(), &hover);
            QVERIFY2(QToolTip::text().contains(expected), qPrintable(QToolTip::text()));
        }
    }

    void dimmingFollowsTheDefinesAndTheDevice() {
        Editing user;
        EVENTUALLY(user.isDimmed(3) && user.isDimmed(8));
        QVERIFY(!user.isDimmed(2) && !user.isDimmed(5) && !user.isDimmed(10));
        user.session().document().edit({}, [](Experiment& experiment) { experiment.set("WIDE", "1"); });
        EVENTUALLY(user.isDimmed(5) && !user.isDimmed(3));
    }

    void theOutlineAndGoToLine() {
        Editing user;
        user.whenAsked<QDialog>([&](QDialog*) { user.type("pickerSearch", "kernel"); });
        user.click("outline");
        QCOMPARE(user.place(), "k.cl:10");
        user.whenAsked<QInputDialog>([](QInputDialog* dialog) {
            dialog->setIntValue(12);
            dialog->accept();
        });
        user.trigger("goToLine");
        QCOMPARE(user.place(), "k.cl:12");
    }

    void commentsAndUncommentsTheSelectedLines() {
        const Editing user;
        user.editor()->setSelection(11, 6, 14, 0);
        QTest::keyClick(user.editor(), Qt::Key_Slash, Qt::ControlModifier);
        QVERIFY(user.editor()->text().contains("2};\n    // int i = get_global_id(0);\n\n    // out[i] = "));
        QVERIFY(user.editor()->text().endsWith(";\n}\n"));
        QTest::keyClick(user.editor(), Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(user.editor()->text(), kernelText);
    }

    void aVeryLongLineIsShownInRowsAndStaysOneLine() {
        const QTemporaryDir folder;
        const QByteArray table = "constant int table[] = {" + QByteArray("12345, ").repeated(2000);
        const QByteArray text = table + "oops};\r\nkernel void k(global int *c) { c[0] = wrong; }\r\n";
        putFile(folder.filePath("k.cl"), text);
        WindowDriver user;
        QVERIFY(user.window.open(folder.filePath("k.cl")));
        user.waitForCheck();
        CodeEditor* editor = user.editor();
        QVERIFY(editor->lines() > 100 && !user.session().document().isModified());
        for (const char* word : {"oops", "wrong"}) {
            QVERIFY(editor->findFirst(word, false, true, false, true));
            QVERIFY2(editor->SendScintilla(CodeEditor::SCI_INDICATORVALUEAT, CodeEditor::errorIndicator,
                                           editor->SendScintilla(CodeEditor::SCI_GETSELECTIONSTART)),
                     word);
        }
        QCOMPARE(editor->caretLine(), 2);
        editor->selectAll();
        editor->copy();
        QCOMPARE(QApplication::clipboard()->text(), text);
        editor->SendScintilla(CodeEditor::SCI_DOCUMENTEND);
        editor->paste();
        QVERIFY(editor->lines() > 200);
        QCOMPARE(user.session().document().sources()[0].text, (text + text).toStdString());
        editor->undo();
        QVERIFY(!user.session().document().isModified());

        // Commands on lines take the whole line.
        editor->selectAll();
        QTest::keyClick(editor, Qt::Key_Tab);
        QCOMPARE(editor->contents(), "    " + QByteArray(text).replace("\nkernel", "\n    kernel").toStdString());
        editor->undo();
        editor->goTo(1, 5000);
        QTest::keyClick(editor, Qt::Key_D, Qt::ControlModifier);
        QCOMPARE(editor->contents(), (table + "oops};\r\n" + text).toStdString());
        QVERIFY(editor->lines() > 200);

        // A file's own U+2028 stays.
        const std::string own = "// a" + std::string(softBreak) + "b\n" + text.toStdString();
        editor->setContents(own);
        QCOMPARE(editor->contents(), own);
        QCOMPARE(editor->lineOf(editor->lines() - 1), 4);
    }
};

QTEST_MAIN(EditorTest)
#include "editor_test.moc"
