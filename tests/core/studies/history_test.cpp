#include "core/studies/history.h"
#include "tests/core/support.h"

using namespace clwb;

class HistoryTest : public QObject {
    Q_OBJECT

    static HistoryEntry entryOf(std::int64_t timeMs, const std::string& source, double medianNs = 100) {
        return {timeMs,
                "a device",
                false,
                {.status = Status::Passed, .time = KernelTime{medianNs, 1, 1, 30}},
                test::experimentOf("'source': 'k.cl'"),
                {{"k.cl", source}}};
    }

private slots:
    void keepsEachExperimentsRunsWhole() {
        const TemporaryFolder folder;
        const History history(folder.path() / "历史 x");
        history.add("one", entryOf(1, "// \xd6\xd0\r\n"));
        history.add("two", entryOf(2, "b"));
        history.add("one", entryOf(3, "c"));
        QCOMPARE(history.filesOf("one").size(), 2U);
        const HistoryEntry oldest = History::read(history.filesOf("one").back()).value();
        QCOMPARE(oldest.sources, entryOf(1, "// \xd6\xd0\r\n").sources);
        QCOMPARE(oldest.experiment, entryOf(1, "").experiment);
        COMPARE_TEXT(oldest.run.timeText(), "100 ns ±1%");
        history.move("one", "two", {{"k.cl", "new.cl"}});
        COMPARE_TEXT(History::read(history.filesOf("two").front())->sources.at(0).name, "new.cl");
        QCOMPARE(history.filesOf("two").size(), 3U);
        writeScratchFile(history.filesOf("two").front(), "damaged");
        QVERIFY(!History::read(history.filesOf("two").front()));
    }

    void dropsTheOldest() {
        const TemporaryFolder folder;
        const History history(folder.path());
        for (int time = 1; time <= 12; ++time)
            history.add("one", entryOf(time, std::string(10'000, 'x')));
        history.prune(8);
        QCOMPARE(History::read(history.filesOf("one").back())->timeMs, 5);
        history.prune(8, 35'000);
        QCOMPARE(History::read(history.filesOf("one").back())->timeMs, 10);
    }

    void readsWhatFormatOneStored() {
        const HistoryEntry entry = History::read(test::sourceFolder / "tests/data/stored/history-1.cbor").value();
        QCOMPARE(entry.run.status, Status::Passed);
        VERIFY_CONTAINS(entry.sources.at(0).text, "c[i] = a[i] + b[i];");
        QCOMPARE(entry.experiment.buffers.size(), 3U);
    }

    void comparesTwo() {
        HistoryEntry before = entryOf(1, "a\nb\nc\n", 200), after = entryOf(2, "a\r\nB\r\nc\r\n");
        COMPARE_TEXT(differencesOf(before, after), "=== k.cl\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n");
        COMPARE_TEXT(differencesOf(before, before), "");
        VERIFY_CONTAINS(comparisonOf(before, after), "2.00× ±0.04 faster");
        after.run.status = Status::Mismatch;
        VERIFY_CONTAINS(comparisonOf(before, after), "not compared");
    }
};

QTEST_APPLESS_MAIN(HistoryTest)
#include "history_test.moc"
