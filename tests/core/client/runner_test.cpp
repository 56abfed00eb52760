#include "core/protocol/version.h"
#include "tests/core/runner_support.h"

#include <sys/resource.h>

#include <csignal>
#include <nlohmann/json.hpp>

using namespace clwb;
using namespace clwb::test;

class RunnerTest : public QObject {
    Q_OBJECT

    const Job m_job = jobOf("kernel void k() {}", "'steps': [{'launch': 'k', 'global': [1]}]");

private slots:
    void aBadRunnerIsAnErrorAndNoHang_data() {
        const std::string greeting = frame({{"protocol", protocolVersion}, {"version", productVersion()}});
        table();
        addRow({"garbage", "Segmentation fault (core dumped)", "is not a message"});
        addRow({"another version", frame({{"protocol", 999}}), "of another version"});
        addRow({"an endless message", greeting + "CLWB\xff\xff\xff\xff", "past the limit"});
        addRow({"a malformed failure", greeting + frame({{"failure", 7}}), "broke down"});
        addRow({"a malformed reply", greeting + frame({{"reply", {{"status", "fine"}}}}), "reply is malformed"});
    }

    void aBadRunnerIsAnErrorAndNoHang() {
        const TemporaryFolder folder;
        writeScratchFile(folder.path() / "bytes", cell(1));
        const Report report = clientOf({}, {"tail", "-c", "+1", "-f", folder.path() / "bytes"}).run(m_job);
        COMPARE_STATUS(report, "crashed");
        VERIFY_CONTAINS(summaryOf(report), cell(2));
    }

    void aRefusedRequestNamesItsCauseAndKeepsTheRunner_data() {
        table();
        addRow({"an unknown action", "dance", "{}", "does not know the request 'dance'"});
        addRow({"an action in other letters", "RUN", "{}", "does not know the request 'RUN'"});
        addRow({"an invalid experiment", "check", "{'job': {'experiment': {'format': 1, 'colour': 1}}}", "colour"});
    }

    void aRefusedRequestNamesItsCauseAndKeepsTheRunner() {
        RunnerProcess runner({{CLWB_PATH, "serve"}});
        std::string cause;
        try {
            runner.call(cell(1), Json::parse(doubleQuoted(cell(2))), {});
        } catch (const Failure& failure) {
            cause = failure.what();
        }
        VERIFY_CONTAINS(cause, cell(3));
        QVERIFY(runner.isAlive());
    }

    void aFullDiskLeavesTheOldFileWhole() {
        const TemporaryFolder folder;
        writeFileAtomically(folder.path() / "k.cl", "old");
        rlimit usual{};
        ::getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit full{100, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        std::string cause;
        ::setrlimit(RLIMIT_FSIZE, &full);
        try {
            writeFileAtomically(folder.path() / "k.cl", std::string(1000, 'x'));
        } catch (const std::runtime_error& error) {
            cause = error.what();
        }
        ::setrlimit(RLIMIT_FSIZE, &usual);
        COMPARE_TEXT(cause, "File too large");
        COMPARE_TEXT(readFile(folder.path() / "k.cl"), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    }
};

QTEST_GUILESS_MAIN(RunnerTest)
#include "runner_test.moc"
