#include "core/host/comparison.h"

#include "core/base/hash.h"
#include "core/base/scalar_dispatch.h"
#include "core/host/markers.h"
#include "core/host/mismatch_pattern.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <mutex>

namespace clwb {
namespace {

constexpr std::uint64_t headScalars = 16;
constexpr std::size_t sampledMismatches = 100;
constexpr std::uint64_t mapStretches = 256;

enum class Outcome : std::uint8_t { Match, MatchWithinAbs, Skipped, Mismatch, Unwritten };

bool isWrong(Outcome outcome) {
    return outcome >= Outcome::Mismatch;
}

template <class T>
std::uint64_t bitsOf(const T& value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    return bits;
}

Outcome outcomeOfFloat(ScalarKind kind, double got, double want, const Tolerance& tolerance) {
    if (!std::isfinite(got) || !std::isfinite(want))
        return got == want || (std::isnan(got) && std::isnan(want)) ? Outcome::Match : Outcome::Mismatch;
    const double error = std::abs(got - want), relative = tolerance.rel.value_or(0) * std::abs(want);
    if (error <= relative || (tolerance.ulp && ulpDistance(kind, got, want) <= *tolerance.ulp))
        return Outcome::Match;
    return error <= tolerance.abs.value_or(0) + relative ? Outcome::MatchWithinAbs : Outcome::Mismatch;
}

template <class T>
Outcome outcomeOfInteger(ScalarKind kind, T got, T want, const Comparison::Rules& rules) {
    if (got == want)
        return Outcome::Match;
    const auto isWithinAbs = [&](T value) {
        return static_cast<long double>(std::max<Int128>(value, want) - std::min<Int128>(value, want)) <=
               rules.tolerance.abs.value_or(0);
    };
    // A short poison was inverted wherever it would have matched: see keepPoisonUnexpected().
    const auto poison = static_cast<T>(poisonBits(kind));
    const auto initial = sizeof(T) < 4 && isWithinAbs(poison) ? static_cast<T>(~poison) : poison;
    if (rules.startedAsPoison && got == initial && (sizeof(T) >= 4 || !isWithinAbs(got)))
        return Outcome::Unwritten;
    return isWithinAbs(got) ? Outcome::MatchWithinAbs : Outcome::Mismatch;
}

template <class T>
void judge(ScalarKind kind, std::uint64_t first, const T* got, const T* want, const Comparison::Rules& rules,
           std::vector<Outcome>& outcomes) {
    const std::uint64_t poison = poisonBits(kind);
    const auto comesFromPoison = [&](std::size_t k) {
        // Arithmetic may change a NaN's bits. A short poison may be a real value, which only a difference can judge.
        if constexpr (std::is_integral_v<T>)
            return bitsOf(want[k]) == poison && (!hasShortPoison(kind) || got[k] == want[k]);
        else
            return std::isnan(static_cast<double>(want[k]));
    };
    for (std::size_t k = 0; k < outcomes.size(); ++k) {
        if ((rules.expectsFromPoison && comesFromPoison(k)) ||
            (rules.leftAlone && bitsOf(want[k]) == poison && rules.leftAlone(first + k))) {
            outcomes[k] = Outcome::Skipped;
        } else if constexpr (std::is_integral_v<T>) {
            outcomes[k] = outcomeOfInteger(kind, got[k], want[k], rules);
        } else if (bitsOf(got[k]) == poison) {
            outcomes[k] = rules.startedAsPoison ? Outcome::Unwritten : Outcome::Mismatch;
        } else {
            outcomes[k] =
                outcomeOfFloat(kind, static_cast<double>(got[k]), static_cast<double>(want[k]), rules.tolerance);
        }
    }
}

/// A float's place among all floats of its type, so that neighbours differ by 1.
template <class T>
std::int64_t rankOf(const T& value) {
    constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
    const auto magnitude = static_cast<std::int64_t>(bitsOf(value) & (sign - 1));
    return (bitsOf(value) & sign) != 0 ? -magnitude : magnitude;
}

template <class T>
LargestErrors errorsOf(const T* got, const T* want, const std::vector<Outcome>& outcomes) {
    LargestErrors errors;
    for (std::size_t k = 0; k < outcomes.size(); ++k) {
        if (bitsOf(got[k]) == bitsOf(want[k]) || outcomes[k] == Outcome::Skipped || outcomes[k] == Outcome::Unwritten)
            continue;
        const double wanted = std::abs(static_cast<double>(want[k]));
        double error = 0;
        if constexpr (std::is_integral_v<T>)
            error = std::abs(static_cast<double>(Int128{got[k]} - Int128{want[k]}));
        else
            error = std::abs(static_cast<double>(got[k]) - static_cast<double>(want[k]));
        if (!std::isfinite(error))
            continue;
        errors.abs = std::max(errors.abs, error);
        if (wanted > 0 && error > errors.rel * wanted)
            errors.rel = std::min(error / wanted, std::numeric_limits<double>::max());
        if constexpr (!std::is_integral_v<T>)
            errors.ulp =
                std::max(errors.ulp, static_cast<std::uint64_t>(std::max(rankOf(got[k]), rankOf(want[k]))) -
                                         static_cast<std::uint64_t>(std::min(rankOf(got[k]), rankOf(want[k]))));
    }
    return errors;
}

/// How many of the matching values still equal their fill. `outcomes` is empty if all match.
template <class T>
std::uint64_t countUnchanged(const T* got, const ArrayView& fill, std::uint64_t first, std::uint64_t count,
                             const std::vector<Outcome>& outcomes) {
    std::vector<T> initial(count);
    fill.gather(first, count, reinterpret_cast<std::byte*>(initial.data()));
    std::uint64_t unchanged = 0;
    for (std::uint64_t k = 0; k < count; ++k)
        unchanged += bitsOf(got[k]) == bitsOf(initial[k]) && (outcomes.empty() || outcomes[k] < Outcome::Skipped);
    return unchanged;
}

/// The sum of one chunk, which is too short to overflow 64 bits with narrower integers.
template <class T>
Number sumOf(const T* values, std::uint64_t count) {
    if constexpr (std::is_integral_v<T>) {
        std::conditional_t<sizeof(T) == 8, Int128, std::int64_t> sum = 0;
        for (std::uint64_t k = 0; k < count; ++k)
            sum += values[k];
        return sum;
    } else {
        std::array<double, 8> sums{};
        std::uint64_t k = 0;
        for (; k + sums.size() <= count; k += sums.size())
            for (std::size_t lane = 0; lane < sums.size(); ++lane)
                sums[lane] += static_cast<double>(values[k + lane]);
        double sum = 0;
        for (; k < count; ++k)
            sum += static_cast<double>(values[k]);
        for (const double part : sums)
            sum += part;
        return sum;
    }
}

} // namespace

struct Comparison::Chunk {
    Number sum;
    std::unique_ptr<std::byte[]> expected;
    std::vector<Outcome> outcomes; ///< empty if all match, or nothing is expected
    std::chrono::nanoseconds referenceTime{};
    LargestErrors errors;
    std::uint64_t unchanged = 0;
};

Comparison::Comparison(ArrayView got, ValueSource expected, const Rules& rules)
    : m_got(got), m_expected(std::move(expected)), m_rules(rules) {
    const ScalarKind kind = m_got.type.scalar;
    Tolerance& tolerance = m_rules.tolerance;
    m_absIsLimit = m_expected && isFloating(kind) && !tolerance.ulp && !tolerance.abs;
    if (m_absIsLimit)
        tolerance.abs = tolerance.rel.value_or(0) * typicalMagnitude();
}

double Comparison::typicalMagnitude() const {
    const DivisionTrap trap;
    const std::uint64_t scalars = m_got.scalars(), samples = std::min<std::uint64_t>(scalars, 1024);
    std::vector<double> magnitudes;
    for (std::uint64_t k = 0; k < samples; ++k) {
        alignas(8) std::array<std::byte, 8> value{};
        // A fixed stride could keep hitting one column of a matrix.
        m_expected(k * scalars / samples + randomBits(0, k) % (scalars / samples), 1, value.data());
        const double magnitude = std::abs(loadScalar(m_got.type.scalar, value.data()).real());
        if (std::isfinite(magnitude) && magnitude > 0)
            magnitudes.push_back(magnitude);
    }
    std::ranges::sort(magnitudes);
    // Of two middle values, the lower one is the stricter.
    return magnitudes.empty() ? 0 : magnitudes[(magnitudes.size() - 1) / 2];
}

Comparison::Chunk Comparison::examine(std::uint64_t first, std::uint64_t count) const {
    const ScalarKind kind = m_got.type.scalar;
    return withScalarType(kind, [&]<class T>(T) {
        const T* got = reinterpret_cast<const T*>(m_got.scalarAt(first));
        std::vector<T> packed;
        if (!m_got.isPacked()) {
            packed.resize(count);
            m_got.gather(first, count, reinterpret_cast<std::byte*>(packed.data()));
            got = packed.data();
        }
        Chunk chunk{.sum = sumOf(got, count)};
        if (!m_expected)
            return chunk;
        chunk.expected = std::make_unique<std::byte[]>(count * sizeof(T));
        const auto start = std::chrono::steady_clock::now();
        m_expected(first, count, chunk.expected.get());
        chunk.referenceTime = std::chrono::steady_clock::now() - start;
        if (m_rules.expectsFromPoison || m_rules.leftAlone ||
            std::memcmp(got, chunk.expected.get(), count * sizeof(T)) != 0) {
            chunk.outcomes.resize(count);
            const T* want = reinterpret_cast<const T*>(chunk.expected.get());
            judge(kind, first, got, want, m_rules, chunk.outcomes);
            for (std::uint64_t k = 0; m_rejected && k < count; ++k)
                if ((*m_rejected)[first + k])
                    chunk.outcomes[k] = Outcome::Mismatch;
            chunk.errors = errorsOf(got, want, chunk.outcomes);
        }
        if (m_rules.fill)
            chunk.unchanged = countUnchanged(got, *m_rules.fill, first, count, chunk.outcomes);
        return chunk;
    });
}

Result Comparison::summarize(const FractionDone& progress, const Result& described) const {
    const DivisionTrap trap;
    const ScalarKind kind = m_got.type.scalar;
    const std::uint64_t scalars = m_got.scalars();
    Result result{.name = described.name,
                  .type = m_got.type,
                  .count = m_got.count,
                  .compared = m_expected ? scalars : 0,
                  .hasExpectation = described.hasExpectation,
                  .parent = described.parent,
                  .untouched = described.untouched,
                  .undefined = described.undefined,
                  .shape = described.shape,
                  .every = described.every,
                  .snapshots = described.snapshots};
    std::vector<Number> sums(chunksIn(scalars));
    std::vector<std::uint64_t> map(std::min(scalars, mapStretches));
    std::chrono::nanoseconds referenceTime{};
    LargestErrors errors;
    MismatchPattern pattern(m_got.type.lanes, m_got.count, m_rules.columns);
    std::mutex mutex;
    const auto addChunk = [&](std::uint64_t first, std::uint64_t count) {
        const Chunk chunk = examine(first, count);
        sums[first / chunkScalars] = chunk.sum;
        const std::scoped_lock lock(mutex);
        referenceTime += chunk.referenceTime;
        result.unchanged += chunk.unchanged;
        errors = {std::max(errors.abs, chunk.errors.abs), std::max(errors.rel, chunk.errors.rel),
                  std::max(errors.ulp, chunk.errors.ulp)};
        std::vector<Mismatch>& sample = result.mismatchSample;
        for (std::size_t k = 0; k < chunk.outcomes.size(); ++k) {
            const Outcome outcome = chunk.outcomes[k];
            result.compared -= outcome == Outcome::Skipped ? 1 : 0;
            result.neededAbs += outcome == Outcome::MatchWithinAbs ? 1 : 0;
            if (!isWrong(outcome))
                continue;
            const std::uint64_t index = first + k;
            const Mismatch mismatch{index, m_got.at(index), loadScalar(kind, &chunk.expected[k * sizeOf(kind)])};
            ++result.mismatches;
            pattern.add(mismatch);
            result.unwritten += outcome == Outcome::Unwritten ? 1 : 0;
            ++map[index * map.size() / scalars];
            if (sample.size() == sampledMismatches && index > sample.back().index)
                continue;
            sample.insert(std::ranges::upper_bound(sample, index, {}, &Mismatch::index), mismatch);
            sample.resize(std::min(sample.size(), sampledMismatches));
        }
    };
    forEachChunk(scalars, addChunk, progress);

    for (const Number& sum : sums) // in order, so that a float sum does not depend on the threads
        result.sum =
            sum.isInteger() ? Number(result.sum.integer() + sum.integer()) : Number(result.sum.real() + sum.real());
    for (const PageRow& row : page(0, headScalars).rows) {
        result.poisonedHead |= (row.unwritten ? 1U : 0U) << result.head.size();
        result.head.push_back(row.got);
    }
    if (m_expected) {
        result.referenceNs = referenceTime.count();
        result.largestErrors = errors;
    }
    if (m_expected && (isFloating(kind) || m_rules.tolerance.abs))
        result.tolerance = m_rules.tolerance;
    result.absIsLimit = m_absIsLimit;
    if (result.mismatches > 0) {
        result.firstMismatch = result.mismatchSample.front();
        result.mismatchMap = std::move(map);
        result.pattern = pattern.text(result);
    }
    return result;
}

std::vector<Comparison::Doubt> Comparison::doubts(double floor) const {
    const DivisionTrap trap;
    const ScalarKind kind = m_got.type.scalar;
    std::vector<std::vector<Doubt>> ofChunks(chunksIn(m_got.scalars()));
    const auto addChunk = [&](std::uint64_t first, std::uint64_t count) {
        const Chunk chunk = examine(first, count);
        for (std::size_t k = 0; k < chunk.outcomes.size(); ++k) {
            if (chunk.outcomes[k] != Outcome::MatchWithinAbs)
                continue;
            const double want = loadScalar(kind, &chunk.expected[k * sizeOf(kind)]).real();
            const double excess =
                std::abs(m_got.at(first + k).real() - want) - m_rules.tolerance.rel.value_or(0) * std::abs(want);
            if (excess > floor)
                ofChunks[first / chunkScalars].push_back({first + k, excess});
        }
    };
    forEachChunk(m_got.scalars(), addChunk, {});
    std::vector<Doubt> all;
    for (std::vector<Doubt>& some : ofChunks)
        std::ranges::copy(std::exchange(some, {}), std::back_inserter(all));
    return all;
}

void Comparison::reject(const std::vector<Doubt>& unexplained) {
    std::vector<bool> rejected(m_got.scalars());
    for (const Doubt& doubt : unexplained)
        rejected[doubt.index] = true;
    m_rejected = std::make_shared<const std::vector<bool>>(std::move(rejected));
}

Comparison::Sameness Comparison::sameness() const {
    const DivisionTrap trap;
    bool allZero = true, allInfinite = true;
    for (std::uint64_t first = 0, count = 0; first < m_got.scalars() && (allZero || allInfinite); first += count) {
        count = std::min(first == 0 ? headScalars : chunkScalars, m_got.scalars() - first);
        for (const double want : read(first, count).want) {
            allZero = allZero && want == 0;
            allInfinite = allInfinite && std::isinf(want);
        }
    }
    return allZero ? Sameness::AllZero : allInfinite ? Sameness::AllInfinite : Sameness::Varied;
}

Page Comparison::page(std::uint64_t first, std::uint64_t count) const {
    Page page{.first = first};
    if (first >= m_got.scalars() || count == 0)
        return page;
    count = std::min({count, chunkScalars, m_got.scalars() - first});
    const ScalarKind kind = m_got.type.scalar;
    const Chunk chunk = examine(first, count);
    for (std::uint64_t k = 0; k < count; ++k) {
        const Outcome outcome = chunk.outcomes.empty() ? Outcome::Match : chunk.outcomes[k];
        PageRow& row = page.rows.emplace_back(PageRow{.got = m_got.at(first + k), .mismatch = isWrong(outcome)});
        if (m_expected && outcome != Outcome::Skipped)
            row.want = loadScalar(kind, &chunk.expected[k * sizeOf(kind)]);
        std::uint64_t bits = 0;
        std::memcpy(&bits, m_got.scalarAt(first + k), sizeOf(kind));
        row.unwritten = outcome == Outcome::Unwritten ||
                        (!row.want && m_rules.startedAsPoison && !hasShortPoison(kind) && bits == poisonBits(kind));
    }
    return page;
}

Comparison::Stretch Comparison::read(std::uint64_t first, std::uint64_t count) const {
    const Chunk chunk = examine(first, count);
    Stretch stretch{std::vector<double>(count), std::vector<double>(m_expected ? count : 0),
                    std::vector<std::uint8_t>(count)};
    withScalarType(m_got.type.scalar, [&]<class T>(T) {
        std::vector<T> got(count);
        m_got.gather(first, count, reinterpret_cast<std::byte*>(got.data()));
        for (std::uint64_t k = 0; k < count; ++k)
            stretch.got[k] = static_cast<double>(got[k]);
        for (std::size_t k = 0; k < stretch.want.size(); ++k)
            stretch.want[k] = static_cast<double>(reinterpret_cast<const T*>(chunk.expected.get())[k]);
    });
    for (std::size_t k = 0; k < chunk.outcomes.size(); ++k) {
        stretch.wrong[k] = isWrong(chunk.outcomes[k]);
        if (chunk.outcomes[k] == Outcome::Skipped)
            stretch.want[k] = NAN;
    }
    return stretch;
}

std::optional<std::uint64_t> Comparison::findMismatch(std::uint64_t from, bool forward) const {
    const std::uint64_t scalars = m_got.scalars();
    while (m_expected && from < scalars) { // going backward, it wraps past 0 to a huge index
        const std::uint64_t count = std::min(chunkScalars, forward ? scalars - from : from + 1);
        const std::uint64_t first = forward ? from : from + 1 - count;
        const std::vector<Outcome> outcomes = examine(first, count).outcomes;
        for (std::size_t k = 0; k < outcomes.size(); ++k)
            if (const std::size_t at = forward ? k : count - 1 - k; isWrong(outcomes[at]))
                return first + at;
        from = forward ? from + count : from - count;
    }
    return std::nullopt;
}

std::uint64_t ulpDistance(ScalarKind kind, double a, double b) {
    const auto rank = [kind](double value) {
        std::uint64_t bits = 0;
        storeScalar(kind, std::abs(value), reinterpret_cast<std::byte*>(&bits));
        return value < 0 ? -Int128{bits} : Int128{bits};
    };
    return static_cast<std::uint64_t>(std::max(rank(a) - rank(b), rank(b) - rank(a)));
}

} // namespace clwb
