#include "tests/core/runner_support.h"

using namespace clwb;

/// What a runner keeps from one run for the next must never stand in for something that has changed.
class RerunTest : public QObject {
    Q_OBJECT

    static Job job() {
        Job made = test::jobOf(
            "kernel void k(global int *a, global int *c, int K) { int i = get_global_id(0); c[i] = a[i]++ * K; }",
            "'params': {'K': 2, 'F': 1}, 'defines': {'UNUSED': 1, 'EXTRA': 0}, 'buffers': ["
            "{'name': 'a', 'type': 'int', 'count': 64, 'fill': 'i * F', 'flags': ['USE_HOST_PTR']},"
            "{'name': 'c', 'type': 'int', 'count': 64, 'flags': ['WRITE_ONLY']}],"
            "'steps': [{'launch': 'k', 'global': [64]}]");
        made.sources.reference = {
            "r.c",
            "void reference(const int *a, int *c, int K) { for (int i = 0; i < 64; ++i) c[i] = a[i] * K + EXTRA; }"};
        made.samples = 2;
        return made;
    }

    Client m_client = test::clientOf();

private slots:
    void afterAChange_data() {
        test::table({{"UNUSED", "5", "passed", "a, the reference", "4032"},
                     {"K", "3", "passed", "a", "6048"},
                     {"F", "10", "passed", "", "40320"},
                     {"EXTRA", "1", "mismatch", "a", "4032"}});
    }

    void afterAChange() {
        COMPARE_STATUS(m_client.run(job()), "passed");
        Job changed = job();
        changed.experiment.set(test::cell(0), test::cell(1));
        const Report report = m_client.run(changed);
        COMPARE_STATUS(report, test::cell(2));
        COMPARE_TEXT(joined(report.reused), test::cell(3));
        COMPARE_TEXT(report.results.at(1).sum.text(), test::cell(4));
    }

    void anOutputStartsAsPoisonEachTime() {
        COMPARE_STATUS(m_client.run(job()), "passed");
        Job shorter = job();
        shorter.experiment.steps[0].as<LaunchStep>()->global = {"60"};
        QCOMPARE(m_client.run(shorter).results.at(1).unwritten, 4U);
    }

    void theVerdictComesBeforeTheTiming() {
        Report report = m_client.runToVerdict(job());
        COMPARE_STATUS(report, "passed");
        QVERIFY(report.timingIsPending && !report.kernels[0].medianNs);
        int slices = 0;
        for (; report.timingIsPending; ++slices) {
            m_client.refine(report, {}, std::chrono::nanoseconds(1));
            COMPARE_TEXT(m_client.page({1, 63, 1}).value().rows.at(0).got.text(), "126");
        }
        QCOMPARE(std::size_t(slices), report.kernels[0].warmUps + 2);
    }
};

QTEST_APPLESS_MAIN(RerunTest)
#include "rerun_test.moc"
