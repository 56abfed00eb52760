#include "tests/ui/annotation.h"
#include "tests/ui/window_driver.h"

#include <clocale>

using namespace clwb;
using namespace clwb::ui;

class FaultsTest : public QObject {
    Q_OBJECT

    static QStringList recoveryFiles() {
        QStringList files;
        for (QDirIterator found(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation), {"state.cbor"},
                                QDir::Files, QDirIterator::Subdirectories);
             found.hasNext();)
            files.append(found.next());
        return files;
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void restoredWorkFollowsOrConflictsWithANewerFile() {
        for (const bool editsForm : {false, true}) {
            WindowDriver::resetSettings();
            const QTemporaryDir folder;
            const QString path = folder.filePath("e.json");
            {
                WindowDriver lost;
                lost.session().document().saveAs(path);
                lost.replaceInSource("a[i] + b[i]", "b[i] + a[i]");
                if (editsForm)
                    lost.choose("hostPointer", "USE_HOST_PTR");
                EVENTUALLY(!recoveryFiles().isEmpty());
            }
            putFile(path, fileBytes(path).replace("2048", "4096"));
            WindowDriver user;
            user.answerWith(QMessageBox::Open);
            QVERIFY(user.window.offerRecovery());
            QCOMPARE(user.experiment().params[0].second, editsForm ? "2048" : "4096");
            QCOMPARE(user.session().document().hasConflict(), editsForm);
        }
    }

    void aSavedPinIsReadFromItsFile() {
        const QTemporaryDir folder;
        WindowDriver user;
        QCOMPARE(user.run(), "Passed");
        user.trigger("pinResult");
        EVENTUALLY(user.experiment().buffers[2].expect.kind == Values::Kind::File);
        user.session().document().saveAs(folder.filePath("e.json"));
        const QString pin = folder.filePath(QString::fromStdString(user.experiment().buffers[2].expect.file));
        putFile(pin, fileBytes(pin).chopped(4) + "else");
        QCOMPARE(user.run(), "Mismatch");
    }

    void saveAsKeepsIncludeOptionsAndAsksAboutConflicts() {
        const QTemporaryDir folder;
        putFile(folder.filePath("old/inc/v.h"), "#define PLUS +\n");
        QDir(folder.path()).mkdir("new one");
        WindowDriver user;
        Document& document = user.session().document();
        document.saveAs(folder.filePath("old/e.json"));
        user.editor()->setContents("#include <v.h>\n" + user.editor()->contents());
        document.edit({}, [](Experiment& experiment) { experiment.options = "-I inc -w"; });
        putFile(folder.filePath("old/e.cl"), "// another editor's");
        document.refreshFromDisk();
        QCOMPARE(document.filesReplacedBy(document.path()), QStringList("e.cl"));
        document.saveAs(folder.filePath("new one/f.json"));
        QCOMPARE(user.run(), "Passed");
    }

    void offersUnsavedWorkAfterAKill() {
        WindowDriver user;
        if (qEnvironmentVariableIsSet("CLWB_VICTIM")) { // this test starts itself again, to have a window to kill
            user.editor()->setContents("// caf\xE9\n" + user.editor()->contents());
            user.choose("hostPointer", "USE_HOST_PTR");
            return QTest::qWait(patienceMs);
        }
        QProcess victim;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("CLWB_VICTIM", "1");
        victim.setProcessEnvironment(environment);
        victim.start(QCoreApplication::applicationFilePath(), {QTest::currentTestFunction()});
        EVENTUALLY(!recoveryFiles().isEmpty() && fileBytes(recoveryFiles().front()).contains("USE_HOST_PTR"));
        QVERIFY(!user.window.offerRecovery()); // a living window's work is its own
        victim.kill();
        QVERIFY(victim.waitForFinished());

        user.answerWith(QMessageBox::Ignore);
        QVERIFY(!user.window.offerRecovery());
        user.answerWith(QMessageBox::Open);
        QVERIFY(user.window.offerRecovery());
        QVERIFY(user.editor()->contents().starts_with("// caf\xE9\n"));
        QCOMPARE(user.experiment().buffers[0].flags.pointer, HostPointer::Use);
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(recoveryFiles().size(), 1);
        user.answerWith(QMessageBox::Discard);
        QVERIFY(user.window.close());
        QVERIFY(recoveryFiles().isEmpty());
    }

    void oclgrindMarksBothLinesOfARace() {
        if (!QFile::exists("/usr/lib/oclgrind/liboclgrind-rt-icd.so"))
            QSKIP("Oclgrind is not installed");
        WindowDriver user;
        user.window.open(":/kernels/bugs/missing_barrier.json");
        user.trigger("sanitizeInOclgrind");
        QCOMPARE(user.verdict(), "Kernel fault");
        QVERIFY(user.rowText("problems", 0)[0].contains("race on element"));
        QVERIFY(!annotationAt(user.editor(), 4).isEmpty() && !annotationAt(user.editor(), 5).isEmpty());
        user.replaceInSource("    out[", "    barrier(CLK_LOCAL_MEM_FENCE);\n    out[");
        user.trigger("sanitizeInOclgrind");
        QCOMPARE(user.verdict(), "Passed");
        QVERIFY(user.text("verdictDetail").contains("no faults found"));
        EVENTUALLY(user.rowText("diff", 0)[2] == "255");
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.session().runs().report()->devices.front().platform != "Oclgrind");
    }

    void aLargeExperimentIsSanitizedWithSmallerParams() {
        if (!QFile::exists("/usr/lib/oclgrind/liboclgrind-rt-icd.so"))
            QSKIP("Oclgrind is not installed");
        WindowDriver user;
        user.showTab("Steps");
        user.type("flops", "N * N * 16");
        user.trigger("sanitizeInOclgrind");
        QCOMPARE(user.verdict(), "Cannot run");
        QCOMPARE(user.find<QPushButton>("verdictOffer")->text(), "Sanitize with N=512");
        user.click("verdictOffer");
        QCOMPARE(user.verdict(), "Passed");
        QVERIFY(user.text("verdictDetail").contains("512 of 512 match the host with N=512"));
    }

    void namesStayTextAndNumbersKeepTheirPoint() {
        if (*std::localeconv()->decimal_point != ',')
            QSKIP("ctest gives the tests a decimal-comma locale");
        WindowDriver user;
        user.window.open(":/kernels/float_add.json");
        user.showTab("Parameters");
        user.type("title", "<b>x</b>");
        user.click("add:defines");
        user.type("defines/D", "0.25 * 2");
        user.showTab("Buffers");
        user.clickRow("buffers", 2);
        user.type("expect", "100.6");
        user.type("tolerance/abs", "0.2");
        user.replaceInSource("b[i];", "b[i] + D;");
        QCOMPARE(user.run(), "Passed");
        QCOMPARE(user.rowText("diff", 0)[3], "100.5");
        for (const QLabel* label : user.window.findChildren<QLabel*>())
            QVERIFY(!label->text().contains("<b>") || label->textFormat() == Qt::PlainText);
    }
};

QTEST_MAIN(FaultsTest)
#include "faults_test.moc"
