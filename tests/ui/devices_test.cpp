#include "tests/ui/window_driver.h"

using namespace clwb;
using namespace clwb::ui;

class DevicesTest : public QObject {
    Q_OBJECT

    static void openDevices(WindowDriver& user) {
        user.trigger("devicesPage");
        EVENTUALLY(user.session().devices().listing() &&
                   !user.session().devices().listing()->platforms.at(0).devices.at(0).imageFormats.empty());
    }

    static Environment fake(const QString& name) {
        return {{"OCL_ICD_VENDORS", (qEnvironmentVariable("CLWB_FAKE_DRIVERS") + "/" + name).toStdString()},
                {"CLWB_DRIVER_SECONDS", "3"}};
    }

private slots:
    void init() { WindowDriver::resetSettings(); }

    void searchesAndCopies() {
        WindowDriver user;
        openDevices(user);
        user.testModels();
        QCOMPARE(user.text("fact:Sub-buffer alignment"), "128 bytes");
        QVERIFY(user.rowNamed("deviceInfo", "RGBA").value(1).contains("UNORM_INT8"));
        user.trigger("find");
        QTest::keyClicks(user.window.focusWidget(), "base_addr_align SUB-BUFFER");
        QVERIFY(user.rowNamed("deviceInfo", "Compute units").isEmpty());
        user.click("copyInfo");
        QCOMPARE(QApplication::clipboard()->text(),
                 "Sub-buffer alignment\t128 bytes (1,024 bits)\tCL_DEVICE_MEM_BASE_ADDR_ALIGN\n");
    }

    void comparesWithAnExportedReport() {
        const QTemporaryDir folder;
        WindowDriver user;
        openDevices(user);
        user.answerWithFile(folder.filePath("here"));
        user.click("exportDevices");
        putFile(folder.filePath("there.json"),
                "\xEF\xBB\xBF" +
                    fileBytes(folder.filePath("here.json")).replace("ADDR_ALIGN\": 1024", "ADDR_ALIGN\": 4096"));
        user.answerWithFile(folder.filePath("there.json"));
        user.click("openDevices");
        QVERIFY(user.text("deviceTitle").startsWith("2 devices side by side: 1 of"));
        QVERIFY(!user.rowNamed("deviceInfo", "Compute units").isEmpty());
        user.tick("differencesOnly");
        QVERIFY(user.rowNamed("deviceInfo", "Compute units").isEmpty());
        QCOMPARE(user.rowNamed("deviceInfo", "≠ Sub-buffer").mid(1, 2),
                 QStringList({"128 bytes (1,024 bits)", "512 bytes (4,096 bits)"}));
        user.answerWithFile(folder.filePath("both.md"));
        user.click("exportDevices");
        QVERIFY(fileBytes(folder.filePath("both.md")).contains("| 128 bytes (1,024 bits) | 512 bytes (4,096 bits) |"));

        QString shown;
        user.answerWithFile(folder.filePath("both.md"));
        user.answerWith(QMessageBox::Ok, &shown);
        user.click("openDevices");
        QVERIFY2(shown.contains("no device report"), qPrintable(shown));
    }

    void staysUsableBesideABadDriver_data() {
        QTest::addColumn<QString>("fault");
        QTest::newRow("crash_on_load") << "it crashed";
        QTest::newRow("hang") << "it hung";
    }

    void staysUsableBesideABadDriver() {
        QFETCH(QString, fault);
        WindowDriver user(fake(QTest::currentDataTag()));
        user.replaceInSource("a[i] + b[i]", "b[i] + a[i]");
        QVERIFY(fault != "it hung" || !user.session().devices().listing());
        QCOMPARE(user.run(), "Passed");
        openDevices(user);
        user.selectNamed("deviceTree", "Drivers (1 not loaded)");
        QVERIFY(user.rowText("drivers", 0)[0].contains("fake.icd") && user.rowText("drivers", 0)[1].startsWith(fault));
    }

    void rescansWithTwoPoclDevicesAndRemembersIt() {
        {
            WindowDriver user;
            openDevices(user);
            user.selectNamed("deviceTree", "Drivers");
            user.find<QPlainTextEdit>("environment")->setPlainText("oops");
            user.click("twoDevices");
            QVERIFY(user.text("environmentError").contains("NAME=VALUE"));
            user.find<QPlainTextEdit>("environment")->setPlainText("export A=\"x y\"");
            user.click("twoDevices");
            QCOMPARE(user.find<QPlainTextEdit>("environment")->toPlainText(), "A=x y\nPOCL_DEVICES=pthread pthread\n");
            EVENTUALLY(user.session().devices().onHost().size() == 2);
        }
        WindowDriver user;
        EVENTUALLY(user.session().devices().onHost().size() == 2);
    }

    void explainsAMachineWithoutDrivers() {
        WindowDriver user(Environment{{"OCL_ICD_VENDORS", "/nonexistent/"}});
        user.trigger("devicesPage");
        EVENTUALLY(user.text("driverState").contains("There is no .icd file in /nonexistent/"));
    }

    void queuePropertiesShowUpInObjects() {
        WindowDriver user;
        user.showTab("Objects");
        QCOMPARE(user.run(), "Passed");
        user.selectNamed("objects", "buffer a");
        QCOMPARE(user.rowNamed("objectInfo", "Size").value(1), "8,192 + guard");
        user.selectNamed("objects", "queue 0");
        QCOMPARE(user.rowNamed("objectInfo", "Properties").value(1), "profiling");

        user.showTab("Queues");
        user.tick("out_of_order");
        user.tick("profiling");
        user.click("addQueue");
        user.choose("context_type", "type: CPU");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.choose("context_type", "type: GPU"));
        QCOMPARE(user.run(), "Passed");
        QVERIFY(user.text("verdictDetail").contains("wall clock"));
        QCOMPARE(user.rowNamed("objectInfo", "Properties").value(1), "out-of-order");
        QVERIFY(user.indexNamed("objects", "queue 1").isValid());
        user.click("removeQueue");
        QCOMPARE(user.experiment().queues.size(), 1U);
    }
};

QTEST_MAIN(DevicesTest)
#include "devices_test.moc"
