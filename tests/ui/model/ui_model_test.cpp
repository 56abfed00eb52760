#include "core/client/runner_process.h"
#include "ui/model/diff_model.h"
#include "ui/model/examples.h"
#include "ui/model/runner_thread.h"
#include "ui/model/session.h"
#include "ui/model/table_model.h"

#include <QAbstractItemModelTester>
#include <QSettings>
#include <QSignalSpy>
#include <QTest>
#include <QThread>

#include <semaphore>

#ifdef QT_WIDGETS_LIB
#error "ui/model must not link Qt Widgets"
#endif

using namespace clwb;
using namespace clwb::ui;

/// Waits for a condition, which a driver's first build can take seconds to meet.
#define EVENTUALLY(condition) QVERIFY(QTest::qWaitFor([&] { return bool(condition); }, 40'000))

namespace {

using Lane = RunnerThread::Lane;
using States = std::vector<RunState>;

constexpr const char* addition = "c[i] = a[i] + b[i];";
constexpr const char* endlessLoop = "for (volatile int k = 0; k >= 0; k = 0) {}";

RunnerCommand localRunner() {
    return {{CLWB_PATH, "serve"}};
}

/// A session on the real runner with the vector addition open, which records its run states and finished runs.
struct OpenSession : Session {
    OpenSession() : Session(localRunner()) {
        QObject::connect(&runs(), &RunController::stateChanged, [this] { states.push_back(runs().state()); });
        QObject::connect(&runs(), &RunController::ran,
                         [this](const HistoryEntry& entry) { recorded.push_back(entry.run.status); });
        QObject::connect(&runs(), &RunController::progressed,
                         [this](const Progress& progress) { stage = progress.stage; });
        document().open(firstExample);
    }

    void replaceInSource(const std::string& from, const std::string& to) {
        OpenSource source = document().sources().front();
        document().setSourceText(source.id, source.text.replace(source.text.find(from), from.size(), to));
    }

    bool isIdle() { return runs().state() == RunState::Idle; }
    Status status() { return runs().report().value().status; }

    States states;
    std::vector<Status> recorded;
    std::string stage;
};

} // namespace

class UiModelTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        QCoreApplication::setOrganizationName("clworkbench-tests");
        QSettings().clear();
    }

    void aRunPassesThroughEveryStateAndIsRecordedOnce() {
        OpenSession session;
        session.runs().run();
        EVENTUALLY(session.isIdle());
        QCOMPARE(session.states, (States{RunState::Running, RunState::Judged, RunState::Timing, RunState::Idle}));
        QCOMPARE(session.recorded, std::vector{Status::Passed});
        QVERIFY(!session.runs().report()->timingIsPending);
    }

    void aRunThatDoesNotBuildIsNotTimed() {
        OpenSession session;
        session.replaceInSource(addition, "c[i] = missing;");
        session.runs().run();
        EVENTUALLY(session.isIdle());
        QCOMPARE(session.states, (States{RunState::Running, RunState::Judged, RunState::Idle}));
        QCOMPARE(session.status(), Status::BuildFailed);
        QVERIFY(!session.checker().problems().empty());
    }

    void stopCancelsAnEndlessKernelAndTheNextRunWorks() {
        OpenSession session;
        session.replaceInSource(addition, endlessLoop);
        session.runs().run();
        EVENTUALLY(session.stage.starts_with("running"));
        session.runs().stop();
        EVENTUALLY(session.isIdle());
        QCOMPARE(session.status(), Status::Cancelled);
        QVERIFY(session.recorded.empty());
        session.replaceInSource(endlessLoop, addition);
        session.runs().run();
        EVENTUALLY(session.isIdle());
        QCOMPARE(session.status(), Status::Passed);
    }

    void stopAfterTheVerdictKeepsIt_data() {
        QTest::addColumn<RunState>("state");
        QTest::newRow("before timing") << RunState::Judged;
        QTest::newRow("while timing") << RunState::Timing;
    }

    void stopAfterTheVerdictKeepsIt() {
        QFETCH(RunState, state);
        OpenSession session;
        RunController& runs = session.runs();
        connect(&runs, &RunController::stateChanged, &runs, [&] {
            if (runs.state() == state)
                QMetaObject::invokeMethod(&runs, &RunController::stop, Qt::QueuedConnection);
        });
        runs.run();
        EVENTUALLY(session.isIdle());
        QTest::qWait(100); // the timing must not start or resume
        QCOMPARE(session.states.end()[-2], state);
        QCOMPARE(session.states.back(), RunState::Idle);
        QCOMPARE(session.recorded, std::vector{Status::Passed});
    }

    void aNewRunSupersedesTheOneUnderWay() {
        OpenSession session;
        const QSignalSpy reports(&session.runs(), &RunController::reportChanged);
        session.runs().run();
        session.replaceInSource(addition, "c[i] = a[i] - b[i];");
        session.runs().run();
        EVENTUALLY(session.isIdle());
        QCOMPARE(reports.size(), 1);
        QCOMPARE(session.recorded, std::vector{Status::Mismatch});
    }

    void openingAnotherExperimentDropsTheRun() {
        OpenSession session;
        session.runs().run();
        session.document().openNew();
        QVERIFY(session.isIdle());
        EVENTUALLY(!session.checker().isChecking());
        QCOMPARE(session.checker().kernels().at(0).name, "compute");
        QVERIFY(!session.runs().report() && session.recorded.empty());
    }

    void anEditDuringARunPutsItsReportOutOfDateUntilUndone() {
        OpenSession session;
        session.runs().run();
        session.document().edit({}, [](Experiment& experiment) { experiment.set("N", "64"); });
        EVENTUALLY(session.isIdle());
        QVERIFY(session.runs().isOutOfDate());
        session.document().undoStack().undo();
        QVERIFY(!session.runs().isOutOfDate());
    }

    void aCheckFindsProblemsAndKeepsTheLastKernelsThatBuilt() {
        OpenSession session;
        const BuildChecker& checker = session.checker();
        EVENTUALLY(!checker.isChecking());
        QVERIFY(checker.problems().empty());
        session.replaceInSource(addition, "c[i] = missing;");
        EVENTUALLY(!checker.isChecking());
        QCOMPARE(checker.problems().at(0).line, 7);
        QVERIFY(!checker.build()->succeeded);
        QCOMPARE(checker.kernels().at(0).name, "vector_add");
        session.replaceInSource("missing", "0");
        EVENTUALLY(!checker.isChecking());
        QVERIFY(checker.problems().empty());
        QVERIFY(session.states.empty());
    }

    void runOnEditIgnoresOpeningAndRescanning() {
        OpenSession session;
        session.checker().setRunOnEdit(true);
        EVENTUALLY(!session.checker().isChecking());
        session.devices().rescan({{"CLWB_TEST_VARIABLE", "1"}});
        EVENTUALLY(session.devices().listing() && !session.checker().isChecking());
        QVERIFY(session.states.empty());
        session.replaceInSource(addition, "c[i] = a[i] - b[i];");
        EVENTUALLY(session.runs().report());
        QCOMPARE(session.status(), Status::Mismatch);
    }

    void aRescanEndsTheRun() {
        OpenSession session;
        session.runs().run();
        session.devices().rescan({});
        QVERIFY(session.isIdle());
        EVENTUALLY(!session.checker().isChecking());
        QVERIFY(!session.runs().report());
    }

    void choosingADeviceEditsOnlyAnExperimentThatNamesOne() {
        Document document;
        Devices devices(document, localRunner());
        document.open(firstExample);
        devices.rescan({{"POCL_DEVICES", "pthread pthread"}});
        EVENTUALLY(devices.onHost().size() == 2);
        devices.choose({}, 1);
        QVERIFY(devices.current() == 1U && !document.isModified());

        devices.setPreferred("a device that is gone");
        QCOMPARE(devices.selectorForJob(), "");
        QVERIFY(devices.current() == 0U);

        document.edit({}, [](Experiment& experiment) { experiment.queues.front().device = "cpu"; });
        devices.choose({}, 1);
        QCOMPARE(document.experiment().queues.front().device, selectorOf(devices.onHost(), 1));
    }

    void measurementsAndRunsStopEachOther() {
        OpenSession session;
        session.replaceInSource(addition, endlessLoop);
        session.runs().run();
        std::unique_ptr<RunnerThread> runner = session.measurements().begin();
        QVERIFY(session.measurements().isMeasuring());
        EVENTUALLY(session.isIdle());
        QCOMPARE(session.status(), Status::Cancelled);
        const QSignalSpy stops(&session.measurements(), &Measurements::mustStop);
        session.runs().run();
        QCOMPARE(stops.size(), 1);
        runner.reset();
        QVERIFY(!session.measurements().isMeasuring());
    }

    void onlyTheLatestRequestOfALaneIsAnswered() {
        std::binary_semaphore started(0), mayFinish(0);
        RunnerThread runner(std::make_unique<RunnerProcess>(localRunner()));
        std::vector<int> answers;
        const auto take = [&](int answer) { answers.push_back(QThread::currentThread() == thread() ? answer : -1); };
        const auto giving = [](int answer) { return [answer](Client&, const CallOptions&) { return answer; }; };
        const auto slow = [&](Client&, const CallOptions&) {
            started.release();
            mayFinish.acquire();
            return 1;
        };
        runner.submit(Lane::Page, slow, take);
        started.acquire();
        runner.submit(Lane::Page, giving(2), take);
        runner.submit(Lane::View, giving(3), take);
        runner.submit(Lane::Page, giving(4), take);
        mayFinish.release();
        EVENTUALLY(answers.size() >= 2);
        QCOMPARE(answers, (std::vector{3, 4}));
    }

    void anExceptionOnTheRunnersThreadBecomesAnAnswer() {
        RunnerThread runner(std::make_unique<RunnerProcess>(localRunner()));
        std::vector<Report> answers;
        const auto take = [&](const Report& report) { answers.push_back(report); };
        runner.submit(
            Lane::Run, [](Client&, const CallOptions&) -> Report { throw std::length_error("too long"); }, take);
        runner.submit(
            Lane::Check, [](Client&, const CallOptions&) -> Report { throw std::bad_alloc(); }, take);
        EVENTUALLY(answers.size() == 2);
        QCOMPARE(answers[0].status, Status::Crashed);
        QVERIFY(answers[0].diagnostics.at(0).message.find("too long") != std::string::npos);
        QCOMPARE(answers[1].diagnostics.at(0).code, Code::TooLarge);
    }

    void stopAfterCancelsOnlyTheRequestThatWasUnderWay() {
        std::binary_semaphore started(0);
        RunnerThread runner(std::make_unique<RunnerProcess>(localRunner()));
        std::vector<bool> wasStopped;
        const auto take = [&](bool stopped) { wasStopped.push_back(stopped); };
        const auto endless = [&](Client&, const CallOptions& options) {
            started.release();
            while (!options.stop.stop_requested())
                QThread::msleep(1);
            return true;
        };
        const auto quick = [](Client&, const CallOptions& options) { return options.stop.stop_requested(); };
        runner.submit(Lane::Timing, endless, take);
        started.acquire();
        runner.stopAfter(Lane::Timing, std::chrono::milliseconds(5));
        runner.submit(Lane::Run, quick, take);
        EVENTUALLY(wasStopped.size() == 2);
        QCOMPARE(wasStopped, (std::vector{true, false}));
    }

    void theDiffModelFetchesTheRowsInItsWindow() {
        OpenSession session;
        session.replaceInSource(addition, "c[i] = a[i] + b[i] + (i == 1501);");
        session.runs().run();
        EVENTUALLY(session.isIdle());
        DiffModel model(session.runs(), nullptr);
        const QAbstractItemModelTester tester(&model);
        model.setResult(0);
        model.setWindow(1500, 10);
        const int errorColumn = model.columnCount() - 1;
        EVENTUALLY(model.index(0, errorColumn).data() == "0");
        QCOMPARE(model.index(1, 0).data(), "1501");
        QCOMPARE(model.index(1, errorColumn).data(), "+1");
        QVERIFY(model.index(1, 0).data(DiffModel::IsMismatchRole).toBool());
        QVERIFY(!model.index(0, 0).data(DiffModel::IsMismatchRole).toBool());
        model.setWindow(5000, 4);
        QCOMPARE(model.first(), 2044U);
        model.setResult(std::nullopt);
        QCOMPARE(model.rowCount(), 0);
    }

    void theTableModelKeepsIndexesWhenItsRowsChange() {
        TableModel model({"Name", "Value"}, nullptr);
        const QAbstractItemModelTester tester(&model);
        model.setRows({{.cells = {"a", "1"}}, {.cells = {"b", "2"}}});
        const QPersistentModelIndex first = model.index(0, 1);
        model.setRows({{.cells = {"a", "<b>"}}});
        QCOMPARE(first.data(), "<b>");
        QVERIFY(first.data(Qt::ToolTipRole).toString().contains("&lt;b&gt;"));
        model.setHeaders({"Other"});
        QCOMPARE(model.rowCount(), 0);
    }
};

QTEST_GUILESS_MAIN(UiModelTest)
#include "ui_model_test.moc"
