#include "core/authoring/edits.h"
#include "core/authoring/regions.h"
#include "core/client/client.h"
#include "core/client/runner_process.h"
#include "core/model/experiment_json.h"

#include <QTest>
#include <rapidcheck.h>

using namespace clwb;

class RegionEditsTest : public QObject {
    Q_OBJECT

    Client m_client{std::make_unique<RunnerProcess>(RunnerCommand{{CLWB_PATH, "serve"}})};

private slots:
    void snappedRangesAreAlignedAndInside() {
        QVERIFY(rc::check([] {
            const auto number = [](std::uint64_t from, std::uint64_t to) {
                return *rc::gen::resize(100, rc::gen::inRange(from, to));
            };
            const std::uint64_t total = number(1, 3000), step = std::uint64_t{1} << number(0, 10);
            const ElementRange wanted{number(0, 4000), number(0, 4000)};
            for (const auto snap : {snapStart, snapBothEnds}) {
                const ElementRange range = snap(wanted, step, total);
                RC_ASSERT(range.count > 0 && range.end() <= total && range.first % step == 0);
                RC_ASSERT(snap(range, step, total) == range);
            }
            const std::uint64_t end = snapBothEnds(wanted, step, total).end();
            RC_ASSERT(end == total || end % step == 0);
        }));
    }

    void aRestrictedLaunchStillPasses_data() {
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<QString>("expect");
        QTest::addColumn<QString>("launch");
        QTest::newRow("elementwise") << "(global const int *a, global int *c) { c[I] = -a[I]; }"
                                     << "-a[i]"
                                     << R"("global": ["N"])";
        QTest::newRow("expectation of the index") << "(global const int *a, global int *c) { c[I] = -a[I]; }"
                                                  << "-3 * i"
                                                  << R"("global": ["N"], "local": [64])";
        QTest::newRow("bounds check") << "(global const int *a, global int *c, int N) { if (I < N) c[I] = a[I]; }"
                                      << "a[i]"
                                      << R"("global": ["N"], "local": [64])";
        QTest::newRow("vector width") << "(global const int4 *a, global int4 *c) { c[I] = a[I]; }"
                                      << "a[i]"
                                      << R"("global": ["N / 4"])";
    }

    void aRestrictedLaunchStillPasses() {
        QFETCH(QString, kernel);
        QFETCH(QString, expect);
        QFETCH(QString, launch);
        Job job{parseExperiment(QString(R"({"format": 1, "source": "k.cl", "params": {"N": 1024}, "buffers": [
                    {"name": "a", "type": "int", "count": "N", "fill": "3 * i"},
                    {"name": "c", "type": "int", "count": "N", "expect": "%1"}], "steps": [{"launch": "k", %2}]})")
                                    .arg(expect, launch)
                                    .toStdString()),
                {.files = {{"k.cl", "#define I get_global_id(0)\nkernel void k" + kernel.toStdString()}}}};
        const std::vector<KernelSignature> kernels = m_client.check(job).build.value().kernels;
        for (const ElementRange range : {ElementRange{256, 100}, ElementRange{64, 960}}) {
            runOnRegionOnly(job.experiment, addRegion(job.experiment, "a", range), kernels, 128);
            const Report report = m_client.run(job);
            QVERIFY2(report.status == Status::Passed, experimentText(job.experiment).c_str());
            QCOMPARE(report.results.back().compared, range.count);
            QCOMPARE(job.experiment.buffers.size(), 4U);
        }
    }

    void movingARegionNeverResizesAWholeBuffer() {
        Experiment experiment{.params = {{"N", "64"}},
                              .buffers = {{.name = "a", .memory = ArraySpec{ElementType{}, {"2 * N"}}},
                                          {.name = "part", .memory = SubBufferSpec{.parent = "a", .extent = {"N"}}}}};
        moveRegion(experiment, "part", {32, 16}, 128);
        QCOMPARE(experiment.params[0].second, "64");
        QCOMPARE(experiment.buffers[1].count(), "16");
    }
};

QTEST_GUILESS_MAIN(RegionEditsTest)
#include "region_edits_test.moc"
