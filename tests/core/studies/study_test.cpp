#include "core/data/csv.h"
#include "core/report/timeline.h"
#include "core/studies/memory_study.h"
#include "core/studies/size_sweep.h"
#include "tests/core/support.h"

using namespace clwb;

class StudyTest : public QObject {
    Q_OBJECT

private slots:
    void oneDisturbedSizeDoesNotMoveTheCrossing() {
        SizeSweep sweep;
        for (const double hostNs : {10, 20, 200, 300, 400, 50, 600})
            sweep.points.push_back(
                {sweep.points.size(),
                 {.status = Status::Passed, .time = KernelTime{100}, .transfersNs = 900, .hostNs = hostNs}});
        QCOMPARE(sweep.deviceWinsFrom(false), 2U);
        QVERIFY(!sweep.deviceWinsFrom(true));
    }

    void overlapNeedsAlignedClocks() {
        Report report{.devices = {{"one"}, {"two"}}, .queues = {{0, false, true, 5}, {1, false, true, 5}}};
        report.commands = {{.queue = 0, .queuedNs = 0, .startNs = 100, .endNs = 500},
                           {.queue = 1, .queuedNs = 10, .startNs = 300, .endNs = 900},
                           {.queue = 0, .queuedNs = 20, .startNs = 900, .endNs = 950}};
        COMPARE_TEXT(timelineOf(report).overlapText(), "Commands overlap for 200 ns");
        QCOMPARE(timelineOf(report).lanes[1].rows, 2U);
        report.queues[1].clockErrorNs.reset();
        QVERIFY(timelineOf(report).overlaps.empty());
        COMPARE_TEXT(timelineOf(report).lanes[2].clock, "clock not aligned");
    }

    void wrongDataNeverWinsAndALazyCopyIsNoZeroCopy() {
        constexpr std::uint64_t large = 16 << 20;
        const MemoryStudy study{
            .points = {{Strategy::WriteRead, 4096, 3, 10},
                       {.strategy = Strategy::Pinned, .bytes = large, .samples = 3, .tripNs = 1, .problem = "wrong"},
                       {Strategy::UseAligned, large, 3, 510, 5, 500, 5, 10, 500, 480, 1000},
                       {Strategy::UseUnaligned, large, 3, 1510, 5, 1500, 5, 10, 1500, 480, 1000}}};
        QCOMPARE(study.bestFor(10'000)->strategy, Strategy::WriteRead);
        QCOMPARE(study.bestFor(large * 4)->strategy, Strategy::UseAligned);
        QVERIFY(study.appearsZeroCopy(Strategy::UseAligned) == true &&
                study.appearsZeroCopy(Strategy::UseUnaligned) == false);
        QVERIFY(!study.appearsZeroCopy(Strategy::MappedAlloc).has_value());

        const MemoryStudy withSvm{.points = {{Strategy::WriteRead, 4096, 3, 10}, {Strategy::FineSvm, 4096, 3, 5}}};
        QCOMPARE(withSvm.bestFor(4096)->strategy, Strategy::FineSvm);
        QCOMPARE(withSvm.bestFor(4096, false)->strategy, Strategy::WriteRead);
    }

    void csvKeepsTextAsText() {
        COMPARE_TEXT(csvLine({"-1.5", "=A1", "a,\"b\"", "-x", ""}), "-1.5,'=A1,\"a,\"\"b\"\"\",'-x,\n");
    }
};

QTEST_GUILESS_MAIN(StudyTest)
#include "study_test.moc"
