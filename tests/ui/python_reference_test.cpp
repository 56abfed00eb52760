#include "tests/core/support.h"
#include "tests/ui/annotation.h"
#include "tests/ui/window_driver.h"
#include "ui/editor/python_lexer.h"

using namespace clwb;
using namespace clwb::ui;

class PythonReferenceTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_root;

    /// The launch has more work-items than the buffers have elements, and `in` is a keyword of Python.
    void openExperiment(WindowDriver& user) {
        putFile(m_root.filePath("k.cl"), "kernel void k(global const int2 *in, global int2 *out) {\n"
                                         "    size_t i = get_global_id(0);\n    if (i < 100) out[i] = 2 * in[i];\n}\n");
        putFile(m_root.filePath("e.json"), R"({"format": 1, "source": "k.cl", "buffers": [
            {"name": "in", "type": "int2", "count": 100, "fill": "i"}, {"name": "out", "type": "int2", "count": 100}],
            "steps": [{"launch": "k", "global": [128]}]})");
        user.window.open(m_root.filePath("e.json"));
        user.waitForCheck();
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void fromTheSkeletonToASavedFile() {
        WindowDriver user;
        openExperiment(user);
        user.click("addPythonReference");
        QCOMPARE(user.experiment().reference, "e_reference.py");
        QCOMPARE(user.run(), "Unverified");
        CodeEditor* editor = user.editor();
        editor->recolor();
        QCOMPARE(editor->SendScintilla(CodeEditor::SCI_GETSTYLEAT,
                                       static_cast<unsigned long>(editor->text().indexOf("def "))),
                 PythonLexer::Keyword);

        const QString ran = m_root.filePath("ran");
        user.replaceInSource("pass  # out.flat[i] = ...", "open('" + ran + "', 'w'); out.flat[i] = 2 * z.flat[i]");
        user.waitForCheck();
        QVERIFY(!QFile::exists(ran));
        user.run();
        QVERIFY(QFile::exists(ran));
        QVERIFY(annotationAt(editor, 8).contains("NameError"));
        user.replaceInSource("z.flat", "in_.flat");
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(user.session().runs().report()->results.at(0).compared, 200U);

        user.answerWithFile(m_root.filePath("copy.json"));
        user.trigger("saveAs");
        QVERIFY(QFile::exists(m_root.filePath("copy_reference.py")));
        QVERIFY(user.window.open(m_root.filePath("copy.json")));
        QCOMPARE(user.run(), "Passed");
    }

    void anErrorOfSyntaxIsMarkedWithoutARun() {
        WindowDriver user;
        openExperiment(user);
        user.trigger("pythonReference");
        user.replaceInSource("import numpy as np", "import numpy as");
        user.waitForCheck();
        QVERIFY(annotationAt(user.editor(), 0).contains("SyntaxError"));
    }

    void stopEndsItAndTheNextRunShowsItsPrints() {
        WindowDriver user;
        openExperiment(user);
        user.click("addPythonReference");
        const QString began = m_root.filePath("began");
        user.editor()->setText("open('" + began + "', 'w')\nwhile True: pass\n");
        user.pressRun();
        QVERIFY(QTest::qWaitFor([&] { return QFile::exists(began); }, 60'000));
        user.trigger("stop");
        QCOMPARE(user.verdict(), "Stopped");
        user.editor()->setText("def reference(in_):\n    print('shape', in_.shape)\n    return {'out': 2 * in_}\n");
        QCOMPARE(user.run(), "Passed");
        user.showTab("Output");
        QCOMPARE(user.find<QPlainTextEdit>("output")->toPlainText().trimmed(), "shape (100, 2)");
    }

    void aSavedExampleHasItsPhoto() {
        WindowDriver user;
        user.window.open(":/kernels/denoise.json");
        QCOMPARE(user.run(), "Passed");
        user.answerWithFile(m_root.filePath("mine.json"));
        user.trigger("saveAs");
        QCOMPARE(fileBytes(m_root.filePath("denoise.png")), fileBytes(":/kernels/denoise.png"));
        QVERIFY(user.window.open(m_root.filePath("mine.json")));
        QCOMPARE(user.run(), "Passed");
    }

    void theSkeletonInCStaysWithinItsBuffer() {
        WindowDriver user;
        openExperiment(user);
        user.click("addReference");
        user.replaceInSource("// out[i] = ...;", "out[i] = 2 * in[i];");
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(user.session().runs().report()->results.at(0).compared, 200U);
    }
};

QTEST_MAIN(PythonReferenceTest)
#include "python_reference_test.moc"
