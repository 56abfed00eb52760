#include "core/model/experiment_json.h"
#include "core/studies/history.h"
#include "tests/ui/window_driver.h"
#include "ui/model/runner_settings.h"
#include "ui/style/theme.h"

using namespace clwb;
using namespace clwb::ui;

namespace {

const QByteArray doubling = R"({"format": 1, "source": "k.cl", "steps": [{"launch": "twice", "global": [8]}],
    "buffers": [{"name": "x", "type": "int", "count": 8, "fill": "i", "expect": "2 * i"}]})";

const QByteArray twice = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }";
const QByteArray twiceByMacro = QByteArray(twice).replace('2', "TWO");

/// `doubling` and its kernel, in a folder of their own.
struct Project {
    Project() {
        putFile(json, doubling);
        putFile(kernel, twice);
    }

    QTemporaryDir root;
    QString json = root.filePath("old/e.json");
    QString kernel = root.filePath("old/k.cl");
};

QByteArray doublingTitled(const QByteArray& title) {
    return QByteArray(doubling).replace(R"("format": 1,)", R"("format": 1, "title": ")" + title + "\",");
}

/// Saves as most editors do: a new file takes the old one's name.
void putFileByRename(const QString& path, const QByteArray& bytes) {
    putFile(path + ".new", bytes);
    std::filesystem::rename((path + ".new").toStdString(), path.toStdString());
}

void describe(Document& document, const std::string& description) {
    document.edit({}, [&](Experiment& experiment) { experiment.description = description; });
}

bool showsConflict(const WindowDriver& user) {
    return user.window.findChild<QWidget*>("conflict")->isVisible();
}

void editHeader(Document& document, const std::string& name, const std::string& text) {
    QVERIFY(document.openHeader(name));
    document.setSourceText(document.sources().back().id, text);
}

const QString storedFolder = CLWB_SOURCE_DIR "/tests/data/stored/";

QString userDataFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation);
}

void copyFiles(const QString& from, const QString& to) {
    for (const QFileInfo& file : QDir(from).entryInfoList(QDir::Files))
        putFile(to + "/" + file.fileName(), fileBytes(file.filePath()));
}

/// Leaves the stored backup where a killed window would have, with its paths pointing to a copy of `project`.
void installStoredRecovery(const QString& project, const QTemporaryDir& folder) {
    const QString backup = userDataFolder() + "/recovery/stored";
    copyFiles(storedFolder + "recovery-1/backup", backup);
    copyFiles(storedFolder + "recovery-1/" + project, folder.path());
    QCborMap state = QCborValue::fromCbor(fileBytes(backup + "/state.cbor")).toMap();
    for (const QString key : {"folder", "path"})
        state[key] = state.value(key).toString().replace("/home/user/project", folder.path());
    putFile(backup + "/state.cbor", state.toCborValue().toCbor());
}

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

    void undoingAnEditDoesNotHideAnOutsideChangeOfTheJson() {
        const Project project;
        WindowDriver user;
        user.window.open(project.json);
        Document& document = user.session().document();
        describe(document, "mine");
        putFile(project.json, doublingTitled("theirs"));
        EVENTUALLY(showsConflict(user));
        QCOMPARE(user.run(), "Cannot run");
        document.undoStack().undo();
        for (const char* nextEdit : {"second", "third"}) {
            QString question;
            user.answerWith(QMessageBox::Cancel, &question);
            user.trigger("save");
            QVERIFY2(question.contains("e.json"), qPrintable(question));
            QCOMPARE(fileBytes(project.json), doublingTitled("theirs"));
            describe(document, nextEdit);
        }

        user.click("loadTheirs");
        QCOMPARE(user.experiment().title, "theirs");
        QVERIFY(!document.isModified() && !showsConflict(user));
        QCOMPARE(user.run(), "Passed");
        document.undoStack().undo();
        QCOMPARE(user.experiment().description, "third");
    }

    void outsideEditsAreNoticedAfterOurOwnSave() {
        const Project project;
        Document document;
        document.open(project.json);
        int round = 0;
        for (const auto write : {putFile, putFileByRename, putFile}) {
            const QByteArray mark = QByteArray::number(++round);
            describe(document, "mine");
            document.setSourceText(document.sources()[0].id, "// mine");
            document.save();
            QTest::qWait(250); // or the events of our own save would lead to the refresh
            write(project.kernel, "// " + mark);
            EVENTUALLY(document.sources()[0].text == "// " + mark.toStdString());
            write(project.json, doublingTitled(mark));
            EVENTUALLY(document.experiment().title == mark.toStdString());
            QVERIFY(!document.isModified() && !document.hasConflict());
        }
    }

    void aFileThatIsRemovedAndWrittenAgainIsReloaded() {
        const Project project;
        Document document;
        document.open(project.json);
        QVERIFY(QDir(project.root.filePath("old")).removeRecursively());
        EVENTUALLY(document.hasConflict());
        QVERIFY(document.isModified());
        putFile(project.kernel, "// new");
        putFile(project.json, doublingTitled("new"));
        EVENTUALLY(document.experiment().title == "new");
        QCOMPARE(document.sources()[0].text, "// new");
        QVERIFY(!document.isModified() && !document.hasConflict());
    }

    void aJsonSpoiledOutsideIsNotRun_data() {
        QTest::addColumn<QByteArray>("bytes"); // null to remove the file
        QTest::addColumn<QString>("message");
        QTest::newRow("malformed") << QByteArray("{\n\"format\": 1,,}") << "line 2";
        QTest::newRow("unknown key") << QByteArray(R"({"format": 1, "bufers": []})") << "did you mean 'buffers'";
        QTest::newRow("emptied") << QByteArray("") << "cannot be loaded";
        QTest::newRow("removed") << QByteArray() << "removed 'e.json'";
    }

    void aJsonSpoiledOutsideIsNotRun() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        const Project project;
        const auto spoil = [&] {
            QFile::remove(project.json);
            if (!bytes.isNull())
                putFile(project.json, bytes);
        };
        WindowDriver user;
        user.window.open(project.json);
        QCOMPARE(user.run(), "Passed");
        spoil();
        EVENTUALLY(user.session().runs().isOutOfDate());
        QVERIFY2(user.text("conflictMessage").contains(message), qPrintable(user.text("conflictMessage")));
        QCOMPARE(user.run(), "Cannot run");
        QVERIFY(user.text("verdictDetail").contains(message));

        putFile(project.json, doublingTitled("mended"));
        QCOMPARE(user.run(), "Passed");
        QVERIFY(!showsConflict(user));

        spoil();
        QCOMPARE(user.run(), "Cannot run");
        user.click("keepMine");
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.session().document().isModified());
        user.trigger("save");
        QCOMPARE(loadExperiment(project.json.toStdString()).title, "mended");
    }

    void saveAsCopiesAnEditedHeader_data() {
        QTest::addColumn<QByteArray>("included");
        QTest::addColumn<QString>("header"); // relative to the experiment
        QTest::newRow("beside the kernel") << QByteArray("two.h") << "two.h";
        QTest::newRow("in a subfolder") << QByteArray("inc/two.h") << "inc/two.h";
        QTest::newRow("outside the folder") << QByteArray("two.h") << "../common/two.h";
    }

    void saveAsCopiesAnEditedHeader() {
        QFETCH(QByteArray, included);
        QFETCH(QString, header);
        const Project project;
        const QString original = QDir::cleanPath(project.root.filePath("old/" + header));
        const QString copy = project.root.filePath("new/copy.json");
        putFile(original, "#define TWO 3");
        putFile(project.kernel, "#include \"" + included + "\"\n" + twiceByMacro);
        QDir(project.root.path()).mkdir("new");
        WindowDriver user;
        user.window.open(project.json);
        Document& document = user.session().document();
        document.edit({}, [](Experiment& experiment) { experiment.includeDirs = {"../common"}; });
        editHeader(document, header.toStdString(), "#define TWO 2");
        user.answerWithFile(copy);
        user.trigger("saveAs");
        QCOMPARE(fileBytes(original), "#define TWO 3");
        QVERIFY(!document.isModified());
        user.window.open(copy);
        QCOMPARE(user.run(), "Passed");
    }

    void saveAsAsksBeforeChangingASharedHeader_data() {
        QTest::addColumn<QByteArray>("included");
        QTest::addColumn<QString>("copy");
        QTest::newRow("same folder") << QByteArray("two.h") << "old/copy.json";
        QTest::newRow("included by a header that stays") << QByteArray("outer.h") << "copy.json";
    }

    void saveAsAsksBeforeChangingASharedHeader() {
        QFETCH(QByteArray, included);
        QFETCH(QString, copy);
        const Project project;
        const QString header = project.root.filePath("old/two.h");
        putFile(header, "#define TWO 3");
        putFile(project.root.filePath("old/outer.h"), "#include \"two.h\"\n");
        putFile(project.kernel, "#include \"" + included + "\"\n" + twiceByMacro);
        WindowDriver user;
        user.window.open(project.json);
        editHeader(user.session().document(), "two.h", "#define TWO 2");
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Yes}) {
            QCOMPARE(fileBytes(header), "#define TWO 3");
            QVERIFY(!QFile::exists(project.root.filePath(copy)));
            QString question;
            user.answerWithFile(project.root.filePath(copy));
            user.answerWith(answer, &question);
            user.trigger("saveAs");
            QVERIFY2(question.contains(header), qPrintable(question));
        }
        user.window.open(project.root.filePath(copy));
        QCOMPARE(user.run(), "Passed");
    }

    void aRestoredRunKeepsItsArguments() {
        const Project project;
        WindowDriver user;
        user.window.open(project.json);
        QCOMPARE(user.run(), "Passed");
        const Experiment first = user.experiment();
        user.replaceInSource("*x) { x[", "*y) { y[");
        EVENTUALLY(user.experiment() != first);
        user.waitForCheck();
        const Experiment renamed = user.experiment();

        user.showTab("History");
        user.click("restoreRun");
        user.waitForCheck();
        QVERIFY(user.experiment() == first);
        QCOMPARE(user.run(), "Passed");

        user.session().document().undoStack().undo();
        user.waitForCheck();
        QVERIFY(user.experiment() == renamed);
        QCOMPARE(user.run(), "Passed");
    }

    void aKernelAndAJsonChangedTogetherOutsideKeepTheirArguments() {
        const Project project;
        WindowDriver user;
        user.window.open(project.json);
        QCOMPARE(user.run(), "Passed");
        putFile(project.kernel, QByteArray(twice).replace('x', "y"));
        putFile(project.json, QByteArray(doubling).replace("\"x\"", "\"y\""));
        QCOMPARE(user.run(), "Passed");
        QVERIFY(!user.session().document().isModified());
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

    void theFirstReleasesExperimentOpensWhole() {
        const QString path = storedFolder + "experiment-1.json";
        WindowDriver user;
        QVERIFY(user.window.open(path));
        QCOMPARE(QJsonDocument::fromJson(QByteArray::fromStdString(experimentText(user.experiment()))),
                 QJsonDocument::fromJson(fileBytes(path)));
        QCOMPARE(user.experiment().buffers.size(), 6U);
        QVERIFY(!user.session().document().isModified());
    }

    void theFirstReleasesSettingsOpenWhole() {
        QSettings settings;
        settings.sync();
        putFile(settings.fileName(), fileBytes(storedFolder + "settings-1.conf"));
        settings.sync();
        Theme::instance().apply(ThemeMode::Light);
        WindowDriver user;
        QVERIFY(QApplication::palette().color(QPalette::Base).lightness() < 64);
        QCOMPARE(user.editor()->SendScintilla(CodeEditor::SCI_GETZOOM), 2);
        QCOMPARE(user.session().devices().preferred(), "cpu");
        QCOMPARE(savedEnvironment().at("POCL_MAX_PTHREAD_COUNT"), "2");
        QVERIFY(user.find<QSplitter>("workbench")->sizes()[1] > 600); // 470 unless it was dragged
        auto* recent = user.window.findChild<QMenu*>("recent");
        emit recent->aboutToShow();
        QCOMPARE(recent->actions().size(), 2);
        QCOMPARE(recent->actions().front()->text(), "/home/user/project/twice.json");
    }

    void theFirstReleasesHistoryEntryOpensWhole() {
        const QString path = storedFolder + "history-1.cbor";
        const QTemporaryDir folder;
        const History history(folder.path().toStdString());
        history.add("again", History::read(path.toStdString()).value());
        const QCborValue again =
            QCborValue::fromCbor(fileBytes(QString::fromStdString(history.filesOf("again").at(0))));
        QCOMPARE(again.toJsonValue(), QCborValue::fromCbor(fileBytes(path)).toJsonValue());
        QCOMPARE(again[QStringLiteral("run")][QStringLiteral("status")].toString(), "passed");
    }

    void theFirstReleasesRecoveryOpensWhole() {
        const QTemporaryDir folder;
        installStoredRecovery("project", folder);
        WindowDriver user;
        user.answerWith(QMessageBox::Open);
        QVERIFY(user.window.offerRecovery());
        QVERIFY(user.editor()->text().endsWith("// mine") && !showsConflict(user));
        QCOMPARE(user.run(), "Passed");
        user.trigger("save");
        QVERIFY(fileBytes(folder.filePath("twice.cl")).endsWith("// mine"));
        QVERIFY(fileBytes(folder.filePath("twice.json")).contains("twice_x.npy"));
        QVERIFY(fileBytes(folder.filePath("twice_x.npy")).contains("NUMPY"));
    }

    void theFirstReleasesRecoveryKeepsItsConflicts() {
        const QTemporaryDir folder;
        installStoredRecovery("project-in-conflict", folder);
        WindowDriver user;
        user.answerWith(QMessageBox::Open);
        QVERIFY(user.window.offerRecovery());
        QVERIFY(user.editor()->text().endsWith("// mine"));
        QVERIFY(user.text("conflictMessage").contains("twice.json"));
        user.click("keepMine");
        QVERIFY(user.text("conflictMessage").contains("twice.cl"));
        user.click("loadTheirs");
        QVERIFY(user.editor()->text().endsWith("// theirs\n") && !showsConflict(user));
        QVERIFY(experimentText(user.experiment()).find("twice_x.npy") != std::string::npos);
        QCOMPARE(user.run(), "Passed");
    }
};

QTEST_MAIN(FilesTest)
#include "files_test.moc"
