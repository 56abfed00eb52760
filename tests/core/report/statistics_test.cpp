#include "core/report/roofline.h"
#include "core/report/statistics.h"
#include "tests/core/support.h"

using namespace clwb;

class StatisticsTest : public QObject {
    Q_OBJECT

    static KernelTiming timingOf(const std::vector<std::int64_t>& samples) {
        KernelTiming timing;
        summarizeSamples(timing, samples);
        return timing;
    }

    /// The warm-ups and the samples that it takes of passes which last as long as their kernels.
    static std::pair<int, int> passesOf(Sampling sampling, const std::function<std::int64_t(int)>& timeOfPass) {
        std::pair<int, int> passes;
        for (int pass = 0; !sampling.isDone(); ++pass)
            ++(sampling.add(timeOfPass(pass), timeOfPass(pass)) ? passes.second : passes.first);
        return passes;
    }

private slots:
    void givesUpOnAPointOnlyOnceItIsWarm() {
        const Sampling sampling(std::nullopt, 2'000'000, true, 1'200'000);
        const auto [coldPasses, samples] = passesOf(sampling, [](int pass) { return pass < 3 ? 2'000'000 : 800'000; });
        QVERIFY(coldPasses >= 3 && samples >= 3);
        QVERIFY(passesOf(sampling, [](int) { return 2'000'000; }).second < 3);
    }

    void knownSamples() {
        const KernelTiming odd = timingOf({7, 1, 1000, 3, 5});
        QCOMPARE(std::tuple(odd.samples, *odd.medianNs, *odd.minNs, *odd.deviationNs), std::tuple(5U, 5, 1, 2));
        QCOMPARE(odd.seriesNs, std::vector<std::int64_t>({7, 1, 1000, 3, 5}));
        QCOMPARE(*timingOf({10, 20, 30, 40}).medianNs, 25);
        QVERIFY(!timingOf({}).medianNs);
    }

    void theMarginIsThatOfTheTables() {
        // Of 100 samples, the 40th and the 61st bound the median with 95% confidence.
        std::vector<std::int64_t> samples(100);
        std::ranges::generate(samples, [next = 0]() mutable { return next += 10; });
        QCOMPARE(*timingOf(samples).marginNs, (610 - 400) / 2);
    }

    void anOutlierIsNoNoiseAndTwoSpeedsAre() {
        std::vector<std::int64_t> steady(1000, 500);
        steady[7] = 90'000;
        QVERIFY(!timingOf(steady).noisy);
        QCOMPARE(timingOf(steady).seriesNs.size(), 200U);
        std::fill_n(steady.begin(), 500, 800);
        QVERIFY(timingOf(steady).noisy);
    }

    void warmsUpUntilTheTimesSettle() {
        const auto falling = [](int pass) { return std::max(1'000'000, 8'000'000 >> std::min(pass, 8)); };
        QCOMPARE(passesOf({std::nullopt, 0}, falling), std::pair(7, 30));
        QCOMPARE(passesOf({12, 0}, falling), std::pair(7, 12));
        QCOMPARE(passesOf({std::nullopt, 0, true}, falling), std::pair(7, 10));
        QCOMPARE(passesOf({0, 0}, falling), std::pair(0, 0));
    }

    void endsWithTheBudget() {
        const auto restless = [](int pass) { return pass % 2 == 0 ? 4'000'000 : 6'000'000; };
        QCOMPARE(passesOf({std::nullopt, 0}, restless).second, 101);
        QCOMPARE(passesOf({std::nullopt, 900'000'000}, [](int) { return 900'000'000; }), std::pair(0, 3));
        QCOMPARE(passesOf({std::nullopt, 3'000'000'000}, restless), std::pair(0, 0));
    }

    void aSpeedUpMustExceedItsUncertainty() {
        COMPARE_TEXT(SpeedUp({200, 6, 0, 30}, {100, 4, 0, 30}).text("it"), "2.00× ±0.10 faster than it");
        COMPARE_TEXT(SpeedUp({100, 0, 0, 30}, {150, 0, 0, 30}).text("it"), "1.50× ±0.03 slower than it");
        COMPARE_TEXT(SpeedUp({110, 11, 0, 30}, {100, 5, 0, 30}).text("it"), "no real difference from it");
        COMPARE_TEXT(SpeedUp({101, 0, 0, 30}, {100, 0, 0, 30}).text("it"), "no real difference from it");
        COMPARE_TEXT(SpeedUp({900, 0, 0, 2}, {100, 0, 0, 30}).text("it"),
                     "too few or too noisy samples to compare with it");
        QVERIFY(!SpeedUp({900, 800, 0, 30}, {100, 0, 0, 30}).isReal());
    }

    void theShareIsOfTheCeilingThatLimits() {
        const Report report{.queues = {{}}, .ceilings = Ceilings{100, 1000, 50, 500}};
        COMPARE_TEXT(shareText(report, {.medianNs = 1000, .bytes = 62'000, .flops = 1000}),
                     "62% of the memory ceiling");
        COMPARE_TEXT(shareText(report, {.medianNs = 1000, .bytes = 1000, .flops = 400'000}),
                     "40% of the arithmetic ceiling");
        COMPARE_TEXT(shareText(report, {.medianNs = 1000, .bytes = 5000, .bytesAreEstimated = true}),
                     "an estimated 5.0% of the memory ceiling");
        VERIFY_CONTAINS(shareText(report, {.medianNs = 60, .bytes = 8}), "mostly launch overhead");
    }
};

QTEST_APPLESS_MAIN(StatisticsTest)
#include "statistics_test.moc"
