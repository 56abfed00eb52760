#include "tests/core/support.h"
#include "tests/ui/annotation.h"
#include "tests/ui/window_driver.h"

#include <Qsci/qscilexercpp.h>

using namespace clwb;
using namespace clwb::ui;

class OwnKernelTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_root;
    int m_folders = 0;

    QString file(const QString& name, const QByteArray& bytes) {
        const QString path = m_root.filePath(QString("my 内核 %1/%2").arg(m_folders).arg(name));
        if (!bytes.isNull())
            putFile(path, bytes);
        return path;
    }

    static void waitForProposal(WindowDriver& user) {
        EVENTUALLY(!user.experiment().steps.empty() && !user.session().checker().isChecking());
    }

private slots:
    void init() {
        WindowDriver::resetSettings();
        ++m_folders;
    }

    void takesADroppedFileToPassed() {
        const QString path = file("k.cl", "typedef float real;\nkernel void other(global int *x) { x[0] = 1; }\n"
                                          "kernel void scale(global const real *x, global real *y, int n) { int i = "
                                          "get_global_id(0); if (i < n) y[i] = GAIN * x[i]; }");
        WindowDriver user;
        user.trigger("runOnEdit");
        QMimeData mime;
        mime.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &mime, {}, {});
        QDropEvent drop({9, 9}, Qt::CopyAction, &mime, {}, {});
        QApplication::sendEvent(&user.window, &enter);
        QApplication::sendEvent(&user.window, &drop);
        EVENTUALLY(user.session().document().name() == "k" && !user.session().checker().problems().empty());
        QVERIFY(!user.session().runs().report());
        user.trigger("runOnEdit");
        user.showTab("Problems");
        user.click("define:GAIN");
        waitForProposal(user);
        user.choose("bareKernel", "Kernel: scale");
        QCOMPARE(user.run(), "Unverified");

        user.click("addReference");
        QVERIFY(
            user.editor()->text().contains("void reference(const float *x, float *y, long y_count, long N, long n)"));
        QCOMPARE(user.run(), "Unverified");
        user.replaceInSource("// y[i] = ...;", "y[i] = GAIN * z[i];");
        user.waitForCheck();
        QVERIFY(annotationAt(user.editor(), 5).contains("'z' undeclared"));
        user.replaceInSource("z[i]", "x[i]");
        QCOMPARE(user.run(), "Passed");
        user.answerWithFile(file("mine.json", {}));
        user.trigger("save");
        QVERIFY(user.window.open(file("mine.json", {})));
        QCOMPARE(user.experiment().sources.front(), "k.cl");
        QCOMPARE(user.run(), "Passed");
    }

    void openingAKernelRunsNothing() {
        WindowDriver user;
        user.trigger("runOnEdit");
        user.window.open(file("k.cl", "kernel void k(global int *x) { x[get_global_id(0)] = 1; }"));
        waitForProposal(user);
        QVERIFY(!user.session().runs().report() && !user.session().runs().isRunning() &&
                !user.session().document().isModified());
    }

    void theFormFollowsTheSignature() {
        WindowDriver user;
        user.waitForCheck();
        user.editor()->setText(
            "kernel void vector_add(global const long *left, global const long *b, global long *c) {\n"
            "c[get_global_id(0)] = left[get_global_id(0)] + b[get_global_id(0)]; }");
        user.waitForCheck();
        QCOMPARE(user.rowText("buffers", 0).mid(0, 2), QStringList({"a", "long × N"}));
        QCOMPARE(findNamed(user.experiment().steps[0].as<LaunchStep>()->args, "left")->text, "a");
        QCOMPARE(user.run(), "Passed");
    }

    void theRowsOfABufferFollowFromItsValue() {
        WindowDriver user;
        user.waitForCheck();
        user.click("addImage");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.find("type"));
        user.answerWith(QMessageBox::Discard);
        user.window.open(file("k.cl", "typedef struct { float mass; } Body;\n"
                                      "kernel void k(global Body *b, global int *x) { x[0] = b[0].mass; }"));
        waitForProposal(user);
        QCOMPARE(user.find<QComboBox>("type")->currentText(), "Body");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.find("image/width"));
        QVERIFY(user.find("expectKind")->height() > 0); // whole structs may expect a file
        user.choose("field", "mass: float");
        QVERIFY(user.find("expectKind")->height() > 0);
        user.clickRow("buffers", 1);
        QCOMPARE(user.find<QComboBox>("type")->currentText(), "int");
        QVERIFY(user.find("expectKind")->height() > 0);
    }

    void choosesSvmAndTheKindOfAnImage() {
        WindowDriver user;
        user.window.open(file("k.cl", "kernel void k(global int *x) { x[get_global_id(0)] = 7; }"));
        waitForProposal(user);
        user.choose("expectKind", "Expression");
        user.type("expect", "7");
        user.choose("hostPointer", "ALLOC_HOST_PTR");
        user.choose("svm", "coarse-grained SVM");
        QVERIFY(user.text("svmMeaning").contains("maps it"));
        QVERIFY(user.text("creationCall").contains("clSetKernelArgSVMPointer"));
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.find("hostPointer"));
        QCOMPARE(user.run(), "Passed");

        // The row for the column moves this row to where a hidden one has been.
        user.choose("fillKind", "File");
        user.type("fill", "t.csv");
        QVERIFY(user.find("fill/column"));
        const QWidget* access = user.find("kernelAccess");
        EVENTUALLY(access->parentWidget()->height() > access->sizeHint().height());

        user.click("addImage");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.find("svm"));
        user.choose("imageKind", "image3d_t");
        QVERIFY(user.text("imageKindMeaning").contains("volume"));
        QVERIFY(user.text("creationCall").contains("CL_MEM_OBJECT_IMAGE3D"));
        user.choose("imageKind", "image2d_array_t");
        QCOMPARE(user.rowText("buffers", 1)[1], "image array 32 × 32 × 4");
        user.type("image/height", "");
        QCOMPARE(user.find<QComboBox>("imageKind")->currentText(), "image1d_array_t");
    }

    void editsStructFields() {
        WindowDriver user;
        user.window.open(file("k.cl", "typedef struct { char on; float mass; } Body;\nkernel void k(global Body *b, "
                                      "Body by) { b[get_global_id(0)].mass *= by.mass; }"));
        waitForProposal(user);
        user.choose("field", "mass: float");
        user.choose("expectKind", "Expression");
        user.type("expect", "4 * b.mass[i]");
        user.showTab("Steps");
        user.type("args/by.mass", "2");
        QCOMPARE(user.run(), "Mismatch");
        user.trigger("add:repeat");
        user.type("repeat", "2");
        QCOMPARE(user.rowText("steps", 1)[1], "│  launch k");
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(user.find<QComboBox>("resultChooser")->currentText(), "b.mass: 1,024 of 1,024 match");
        user.clickRow("steps", 1);
        user.click("stepUp");
        QCOMPARE(user.rowText("steps", 0)[1], "launch k");
    }

    void followsFilesThatOthersChange() {
        file("inc/two.h", "#define TWO 2\n");
        file("k.cl", "#include <two.h>\nkernel void k(global int *x) { x[0] = TWO; }");
        WindowDriver user;
        user.window.open(file(
            "e.json", test::doubleQuoted("{'format': 1, 'source': 'k.cl', 'buffers': [{'name': 'x', 'type': 'int', "
                                         "'count': 1, 'expect': 2}], 'steps': [{'launch': 'k', 'global': [1]}]}")
                          .c_str()));
        user.showTab("Parameters");
        user.type("include_dirs", "inc");
        QCOMPARE(user.run(), "Passed");
        file("inc/two.h", "\n#define TWO 2\noops\n");
        EVENTUALLY(user.text("verdict") == "Out of date");
        QCOMPARE(user.run(), "Build failed");
        user.clickRow("problems", 0);
        QVERIFY(annotationAt(user.editor(), 2).contains("oops"));
        file("inc/two.h", "#define TWO 3");
        EVENTUALLY(user.editor()->text() == "#define TWO 3");

        user.replaceInSource("3", "1 + 1");
        file("inc/two.h", "#define TWO 44");
        QCOMPARE(user.run(), "Passed");
        user.answerWith(QMessageBox::Cancel);
        user.trigger("save");
        QCOMPARE(fileBytes(file("inc/two.h", {})), "#define TWO 44");
        user.click("loadTheirs");
        QCOMPARE(user.run(), "Mismatch");
    }

    void aWrappedSourceIsEditedAndSavedWithItsWrapper() {
        const QByteArray text = "const char *s = R\"(\r\nkernel void k(global int *x) {\r\nx[0] = 1; }\r\n)\";\r\n";
        WindowDriver user;
        user.window.open(file("k.cl", text));
        waitForProposal(user);
        EVENTUALLY(user.editor()->SendScintilla(CodeEditor::SCI_GETSTYLEAT, long{text.indexOf("kernel")}) ==
                   QsciLexerCPP::Keyword);
        user.replaceInSource("= 1", "= one");
        user.waitForCheck();
        QVERIFY(annotationAt(user.editor(), 2).contains("'one'"));
        user.replaceInSource("one", "2");
        QCOMPARE(user.run(), "Unverified");
        user.answerWithFile(file("e.json", {}));
        user.trigger("save");
        QCOMPARE(fileBytes(file("k.cl", {})), QByteArray(text).replace("= 1", "= 2"));
    }

    void aRunWaitsForTheProposal() {
        WindowDriver user;
        user.window.open(file("k.cl", "kernel void k(global int *x) { x[get_global_id(0)] = 1; }"));
        waitForProposal(user);
        user.session().document().edit({}, [](Experiment& experiment) { experiment.steps.clear(); });
        user.session().checker().propose("k");
        user.session().runs().run();
        user.session().runs().stop();
        waitForProposal(user);
        QVERIFY(!user.session().runs().report() && !user.session().runs().isRunning());
        user.session().document().edit({}, [](Experiment& experiment) { experiment.steps.clear(); });
        user.session().checker().propose("k");
        user.session().runs().run();
        QCOMPARE(user.verdict(), "Unverified");
        QCOMPARE(user.session().runs().report()->kernels.size(), std::size_t{1});
    }

    void offersTheFolderOfAMissingHeader() {
        file("near.h", "#define ONE 1\n");
        const QString far = file("other libraries/far.h", "#define TWO 2\n");
        WindowDriver user;
        user.window.open(
            file("kernels/k.cl",
                 "#include \"near.h\"\n#include \"far.h\"\nkernel void k(global int *x) { x[0] = ONE + TWO; }"));
        user.waitForCheck();
        user.showTab("Problems");
        QVERIFY(user.rowNamed("problems", "the header near.h")
                    .value(0)
                    .endsWith("add that folder to Include folders, under Parameters"));
        user.click("addIncludeFolder");
        user.waitForCheck();
        QVERIFY(user.rowNamed("problems", "the header far.h was not found")
                    .value(0)
                    .endsWith("Include folders, under Parameters"));
        user.answerWithFile(QFileInfo(far).path());
        user.click("browseIncludeFolder");
        waitForProposal(user);
        QCOMPARE(user.experiment().includeDirs, std::vector<std::string>({"..", "../other libraries"}));
        QCOMPARE(user.run(), "Unverified");
    }

    void completesAndGivesCallTips() {
        WindowDriver user;
        CodeEditor* editor = user.editor();
        editor->setText("float mine(float a, int b) { return a; }\n");
        editor->setCursorPosition(1, 0);
        QTest::keyClicks(editor, "get_num_g");
        QVERIFY(editor->isListActive());
        QTest::keyClick(editor, Qt::Key_Tab);
        QCOMPARE(editor->text(1), "get_num_groups");
        for (const char* typed : {"(", "0) + mine("}) {
            editor->SendScintilla(CodeEditor::SCI_CALLTIPCANCEL);
            QTest::keyClicks(editor, typed);
            QVERIFY(editor->isCallTipActive());
        }
    }

    void aFormsRowsFollowFromItsValueAlone() {
        const QTemporaryDir folder;
        putFile(folder.filePath("k.cl"),
                "typedef struct { int a; } S; kernel void k(global float *c, global S *s) { c[0] = s[0].a; }");
        WindowDriver user;
        user.click("addImage");
        user.answerWith(QMessageBox::Discard);
        QVERIFY(user.window.open(folder.filePath("k.cl")));
        EVENTUALLY(user.experiment().buffers.size() == 2);
        for (const int row : {0, 1, 0}) {
            user.clickRow("buffers", row);
            for (const char* field : {"type", "count", "expectKind"})
                QVERIFY2(user.find(field)->height() > 15, field);
        }
        user.trigger("reference");
        QCOMPARE(user.find<QComboBox>("expectKind")->currentText(), "C reference");
    }

    void choosingAnotherKernelAsksBeforeItReplacesTheUsersWork() {
        const QTemporaryDir folder;
        putFile(folder.filePath("k.cl"),
                "kernel void one(global int *a) { a[0] = 1; } kernel void two(global int *b) { b[0] = 2; }");
        WindowDriver user;
        QVERIFY(user.window.open(folder.filePath("k.cl")));
        EVENTUALLY(!user.experiment().steps.empty());
        user.choose("bareKernel", "Kernel: two");
        EVENTUALLY(user.experiment().steps[0].subject() == "two");
        user.type("count", "77");
        QString question;
        user.answerWith(QMessageBox::Cancel, &question);
        user.choose("bareKernel", "Kernel: one");
        QVERIFY2(question.startsWith("Replace your 1 buffer and 1 step by a proposal for one?"), qPrintable(question));
        QCOMPARE(user.find<QComboBox>("bareKernel")->currentText(), "Kernel: two");
        QCOMPARE(user.experiment().buffers[0].count(), "77");
        user.answerWith(QMessageBox::Yes);
        user.choose("bareKernel", "Kernel: one");
        EVENTUALLY(user.experiment().steps[0].subject() == "one");
    }

    void anUnboundArgumentOffersABufferAndANewDefineTakesTheFocus() {
        WindowDriver user;
        user.waitForCheck();
        user.click("removeBuffer");
        user.showTab("Steps");
        user.click("new:a");
        QCOMPARE(user.experiment().buffers.back().name, "a");
        QCOMPARE(user.run(), "Passed");
        user.showTab("Parameters");
        user.click("add:defines");
        QCOMPARE(user.window.focusWidget()->objectName(), "definesName0");
    }
};

QTEST_MAIN(OwnKernelTest)
#include "own_kernel_test.moc"
