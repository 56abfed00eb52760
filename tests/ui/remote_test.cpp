#include "core/protocol/messages.h"
#include "tests/ui/window_driver.h"

using namespace clwb;
using namespace clwb::ui;

class RemoteTest : public QObject {
    Q_OBJECT

    QProcess m_server;

private slots:
    void initTestCase() {
        if (!QFile::exists(qEnvironmentVariable("CLWB_SSH_SERVER") + "/usr/sbin/sshd"))
            QSKIP("there is no SSH server to test with; ./dev test unpacks one");
        m_server.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_server.start("/usr/bin/python3", {"-B", CLWB_SOURCE_DIR "/tests/cli/ssh_server.py"});
        QVERIFY(m_server.waitForReadyRead(patienceMs));
        qputenv("PATH", m_server.readLine().trimmed() + ":" + qgetenv("PATH"));
        WindowDriver::resetSettings();
    }

    void cleanupTestCase() {
        m_server.closeWriteChannel();
        m_server.waitForFinished();
    }

    void addsAHostAndRunsThere() {
        WindowDriver user;
        user.trigger("addRemoteHost");
        user.type("hostName", "-V");
        QVERIFY(user.text("hostError").contains("is no host name"));
        user.type("hostName", "lab");
        EVENTUALLY(user.text("hostState").contains("has no clwb"));
        user.click("copyClwb");
        EVENTUALLY(user.text("hostState").startsWith("1 device") &&
                   user.find<QComboBox>("deviceChooser")->count() == 2);
        user.choose("deviceChooser", user.find<QComboBox>("deviceChooser")->itemText(1));
        user.trigger("workbenchPage");
        user.replaceInSource("a[i] + b[i]", "i == 1500 ? -1 : a[i] + b[i]");
        QCOMPARE(user.run(), "Mismatch");
        QCOMPARE(user.session().runs().report()->devices.at(0).host, "lab");
        std::optional<Page> page;
        EVENTUALLY(!user.rowText("diff", 0).last().isEmpty());
        user.session().runs().fetchPage({0, 1500, 1}, [&](std::optional<Page> got) { page = std::move(got); });
        EVENTUALLY(page.has_value());
        QVERIFY(page->rows.at(0).mismatch);

        user.trigger("sanitize");
        QCOMPARE(user.verdict(), "Mismatch");
        QCOMPARE(user.session().runs().report()->devices.at(0).host, "lab");
        QVERIFY(user.text("verdictDetail").startsWith("no faults found in 2,048 work-items"));

        user.replaceInSource("c[i] =", "while (((global volatile int *)a)[0] >= 0) {} c[i] =");
        user.pressRun();
        EVENTUALLY(user.text("verdictDetail").startsWith("running the kernel"));
        user.trigger("stop");
        QCOMPARE(user.verdict(), "Stopped");
    }

    void remembersTheHostAndStartsOnThisMachine() {
        WindowDriver user;
        EVENTUALLY(user.find<QComboBox>("deviceChooser")->count() == 2);
        QCOMPARE(user.session().devices().host(), "");
        user.trigger("runOnAll");
        EVENTUALLY(user.text("devicesState") == "Done.");
        QVERIFY(user.rowText("devicesTable", 1)[0].endsWith(" on lab"));
        QCOMPARE(user.rowText("devicesTable", 1)[1], "Passed");
        user.choose("deviceChooser", user.find<QComboBox>("deviceChooser")->itemText(1));
        user.trigger("addRemoteHost");
        user.click("removeHost");
        QCOMPARE(user.session().devices().host(), "");
        QCOMPARE(user.run(), "Passed");
    }

    void aCommandServesAsAHostAndIsNotStartedUnasked() {
        {
            WindowDriver user;
            user.trigger("addRemoteHost");
            user.type("hostName", "via env 'PLACE=a node'");
            EVENTUALLY(user.find<QComboBox>("deviceChooser")->count() == 2);
            user.choose("deviceChooser", user.find<QComboBox>("deviceChooser")->itemText(1));
            QCOMPARE(user.run(), "Passed");
            QCOMPARE(user.session().runs().report()->devices.at(0).host, "via env 'PLACE=a node'");
        }
        WindowDriver user;
        user.trigger("addRemoteHost");
        QVERIFY(user.text("hostState").startsWith("Not connected"));
        user.click("reconnectHost");
        EVENTUALLY(user.text("hostState").startsWith("1 device"));
    }
};

QTEST_MAIN(RemoteTest)
#include "remote_test.moc"
