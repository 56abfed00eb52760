#include "tests/ui/window_driver.h"
#include "ui/style/theme.h"

using namespace clwb;
using namespace clwb::ui;

namespace {

const QByteArray doubling = R"({"format": 1, "source": "k.cl", "steps": [{"launch": "twice", "global": [8]}],
    "buffers": [{"name": "x", "type": "int", "count": 8, "fill": "i", "expect": "2 * i"}]})";

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void exportsAHostProgramAfterAPreview() {
        const QTemporaryDir folder;
        WindowDriver user;
        user.replaceInSource("a[i] + b[i]", "b[i] + a[i]");
        user.whenAsked<QDialog>([&](QDialog* dialog) {
            const auto close = qScopeGuard([dialog] { dialog->reject(); });
            user.choose("exportLanguage", "Python, with PyOpenCL");
            EVENTUALLY(user.find("saveProgram")->isEnabled());
            QVERIFY(user.find<QPlainTextEdit>("exportedText")->toPlainText().contains("import pyopencl"));
            user.answerWithFile(folder.path());
            user.click("saveProgram");
        });
        user.trigger("exportProgram");
        QVERIFY(fileBytes(folder.filePath("vector_add.cl")).contains("b[i] + a[i]"));
        QVERIFY(fileBytes(folder.filePath("main.py")).contains("import pyopencl"));
    }

    void init() { WindowDriver::resetSettings(); }

    void aSourcesBytesSurviveSaving() {
        const QTemporaryDir root;
        const QString folder = root.filePath("my 内核");
        const QByteArray source =
            "\xEF\xBB\xBF// caf\xE9 \xB5\r\nkernel void twice(global int *x)\r\n{\n  x[get_global_id(0)] *= 3;\r\n}";
        putFile(folder + "/k.cl", source);
        putFile(folder + "/e.json", doubling);
        WindowDriver user;
        QVERIFY(user.window.open(folder + "/e.json"));
        user.replaceInSource("3", "2");
        user.editor()->setCursorPosition(4, 1);
        QTest::keyClick(user.editor(), Qt::Key_Return);
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(fileBytes(folder + "/k.cl"), source);

        user.trigger("save");
        QCOMPARE(fileBytes(folder + "/k.cl"), QByteArray(source).replace("3;", "2;") + "\r\n");
        QCOMPARE(fileBytes(folder + "/e.json"), doubling);
        QCOMPARE(QDir(folder).entryList(QDir::Files | QDir::Hidden), QStringList({"e.json", "k.cl"}));
        QVERIFY(!user.session().document().isModified());
    }

    void anExampleIsSavedAsACopyAndReopened() {
        const QTemporaryDir folder;
        WindowDriver user;
        user.replaceInSource("a[i] + b[i]", "b[i] + a[i]");
        user.choose("hostPointer", "ALLOC_HOST_PTR");
        user.answerWithFile(folder.filePath("mine"));
        user.trigger("save");
        QVERIFY(fileBytes(folder.filePath("mine.cl")).contains("b[i] + a[i]"));
        const Experiment saved = user.experiment();

        user.trigger("new");
        QCOMPARE(user.run(), "Passed");
        auto* recent = user.window.findChild<QMenu*>("recent");
        emit recent->aboutToShow();
        recent->actions().front()->trigger();
        QVERIFY(user.experiment() == saved);
        QCOMPARE(user.run(), "Passed");
    }

    void saveAsKeepsHeadersInReachAndAsksBeforeReplacingAKernel() {
        const QTemporaryDir root;
        putFile(root.filePath("old/k.cl"),
                "#include \"two.h\"\nkernel void twice(global int *x) { x[get_global_id(0)] *= TWO; }");
        putFile(root.filePath("old/two.h"), "#define TWO 2\n");
        putFile(root.filePath("old/e.json"), doubling);
        putFile(root.filePath("new/copy.cl"), "precious");
        WindowDriver user;
        user.window.open(root.filePath("old/e.json"));
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Yes}) {
            QCOMPARE(fileBytes(root.filePath("new/copy.cl")), "precious");
            user.answerWithFile(root.filePath("new/copy.json"));
            user.answerWith(answer);
            user.trigger("saveAs");
        }
        user.window.open(root.filePath("new/copy.json"));
        QCOMPARE(user.run(), "Passed");
    }

    void unsavedWorkIsAskedAbout() {
        WindowDriver user;
        user.replaceInSource("+", "-");
        user.answerWith(QMessageBox::Cancel);
        QVERIFY(!user.window.close());
        user.answerWith(QMessageBox::Cancel);
        user.trigger("new");
        QVERIFY(user.editor()->text().contains("a[i] - b[i]"));
        user.answerWith(QMessageBox::Discard);
        user.trigger("new");
        QCOMPARE(user.session().document().name(), "untitled");
    }

    void aBadFileIsExplainedAndTheEditsAreKept_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        QTest::newRow("malformed") << QByteArray("{\n\"format\": 1,,}") << "line 2";
        QTest::newRow("newer") << QByteArray(R"({"format": 2, "novel": 1})") << "newer clworkbench";
        QTest::newRow("unknown key") << QByteArray(R"({"format": 1, "bufers": []})") << "did you mean 'buffers'";
    }

    void aBadFileIsExplainedAndTheEditsAreKept() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        const QTemporaryDir folder;
        putFile(folder.filePath("bad.json"), bytes);
        WindowDriver user;
        user.replaceInSource("+", "-");
        QString shown;
        user.whenAsked<QMessageBox>([&](QMessageBox* prompt) {
            prompt->button(QMessageBox::Discard)->click();
            user.answerWith(QMessageBox::Ok, &shown);
        });
        QVERIFY(!user.window.open(folder.filePath("bad.json")));
        QVERIFY2(shown.contains(message), qPrintable(shown));
        QVERIFY(user.editor()->text().contains("a[i] - b[i]"));
    }

    void aMissingSourceCanBeWrittenAndAFailedSaveLosesNothing() {
        const QTemporaryDir root;
        putFile(root.filePath("gone/e.json"), doubling);
        WindowDriver user;
        user.window.open(root.filePath("gone/e.json"));
        QCOMPARE(user.run(), "Cannot run");
        QVERIFY(user.text("verdictDetail").contains("'k.cl' does not exist"));
        user.editor()->insert("kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }");
        QCOMPARE(user.run(), "Passed");

        QDir(root.filePath("gone")).removeRecursively();
        QString shown;
        user.answerWith(QMessageBox::Ok, &shown);
        user.trigger("save");
        QVERIFY2(shown.contains("No such file or directory"), qPrintable(shown));
        QVERIFY(user.session().document().isModified());
    }

    void themeAndLayoutAreRemembered() {
        QList<int> sizes;
        {
            WindowDriver user;
            user.trigger("themeDark");
            user.trigger("zoomIn");
            user.find<QSplitter>("editorAndResults")->setSizes({150, 450});
            sizes = user.find<QSplitter>("editorAndResults")->sizes();
            QVERIFY(user.window.close());
        }
        Theme::instance().apply(ThemeMode::Light);
        const WindowDriver user;
        QVERIFY(QApplication::palette().color(QPalette::Base).lightness() < 64);
        QCOMPARE(user.editor()->SendScintilla(CodeEditor::SCI_GETZOOM), 1);
        QVERIFY(std::abs(user.find<QSplitter>("editorAndResults")->sizes()[0] - sizes[0]) <= 2);
    }
};

QTEST_MAIN(FilesTest)
#include "files_test.moc"
