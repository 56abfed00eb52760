#include "core/host/chunks.h"
#include "core/host/comparison.h"
#include "tests/core/generators.h"
#include "tests/core/support.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

using namespace clwb;
using namespace clwb::test;

namespace {

/// Changes some values of an array that is longer than a chunk, most of them near the chunk's end.
template <class T>
void checkComparison(ScalarKind kind, const Tolerance& tolerance, const std::function<T()>& anyValue,
                     const std::function<bool(T, T)>& agrees) {
    std::vector<T> want(chunkScalars + 4 + below(50));
    for (std::size_t i = 0; i < want.size(); ++i)
        want[i] = static_cast<T>(i % 100);
    std::vector<T> got = want;
    for (std::size_t changes = below(12); changes > 0; --changes) {
        const std::size_t at = below(3) == 0 ? below(want.size()) : chunkScalars - 3 + below(6);
        want[at] = anyValue();
        got[at] = anyValue();
    }
    std::vector<std::uint64_t> wrong;
    for (std::size_t i = 0; i < want.size(); ++i)
        if (!agrees(got[i], want[i]))
            wrong.push_back(i);

    const Comparison comparison({{kind}, got.size(), reinterpret_cast<std::byte*>(got.data())},
                                [&](std::uint64_t first, std::uint64_t count, std::byte* to) {
                                    std::memcpy(to, &want[first], count * sizeof(T));
                                },
                                {tolerance});
    const Result result = comparison.summarize();
    std::vector<std::uint64_t> sampled, forward, backward;
    for (const Mismatch& mismatch : result.mismatchSample)
        sampled.push_back(mismatch.index);
    for (auto at = comparison.findMismatch(0, true); at; at = comparison.findMismatch(*at + 1, true))
        forward.push_back(*at);
    for (auto at = comparison.findMismatch(got.size() - 1, false); at; at = comparison.findMismatch(*at - 1, false))
        backward.insert(backward.begin(), *at);
    RC_ASSERT(result.compared == got.size());
    RC_ASSERT(result.mismatches == wrong.size());
    RC_ASSERT(std::accumulate(result.mismatchMap.begin(), result.mismatchMap.end(), std::size_t{0}) == wrong.size());
    RC_ASSERT(sampled == wrong);
    RC_ASSERT(forward == wrong);
    RC_ASSERT(backward == wrong);
}

template <class T>
void checkIntegers(ScalarKind kind) {
    using Limits = std::numeric_limits<T>;
    checkComparison<T>(
        kind, {.abs = 5.0}, [] { return *rc::gen::element<T>(0, 1, Limits::min(), Limits::max() - 1, Limits::max()); },
        [](T got, T want) { return Int128{std::max(got, want)} - std::min(got, want) <= 5; });
}

template <class T>
void checkFloats(ScalarKind kind) {
    using Limits = std::numeric_limits<T>;
    const double abs = 0.25 * static_cast<double>(below(3)), rel = 0.25 * static_cast<double>(below(3));
    const auto anyValue = [] {
        return below(4) == 0 ? *rc::gen::element<T>(Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity())
                             : static_cast<T>(below(12)) / 4 - 1;
    };
    checkComparison<T>(kind, {abs, rel}, anyValue, [&](double got, double want) {
        if (std::isnan(want))
            return std::isnan(got);
        return std::isinf(want) ? got == want : std::abs(got - want) <= abs + rel * std::abs(want);
    });
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void comparesIntegersAsALoopDoes() {
        QVERIFY(rc::check([] {
            checkIntegers<std::uint8_t>(ScalarKind::UChar);
            checkIntegers<std::int32_t>(ScalarKind::Int);
            checkIntegers<std::int64_t>(ScalarKind::Long);
        }));
    }

    void comparesFloatsAsALoopDoes() {
        QVERIFY(rc::check([] {
            checkFloats<float>(ScalarKind::Float);
            checkFloats<double>(ScalarKind::Double);
        }));
    }
};

QTEST_GUILESS_MAIN(ComparisonTest)
#include "comparison_test.moc"
