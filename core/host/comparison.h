#pragma once

#include "core/host/value_source.h"
#include "core/report/page.h"

namespace clwb {

/// A result's values against what the host expects of them. It owns neither.
class Comparison {
public:
    struct Rules {
        Tolerance tolerance; ///< for floats without `abs` or `ulp`, the limit of rounding.h stands for `abs`
        bool startedAsPoison = false;
        bool expectsFromPoison = false; ///< the expectation reads an unfilled buffer; poison in it is not compared
        std::function<bool(std::uint64_t)> leftAlone; ///< if set, whether expected poison at an index is not compared
        std::uint64_t columns = 0;                    ///< of a buffer that has a shape
        std::optional<ArrayView> fill;                ///< the initial values, of a buffer that has a fill
    };

    /// Without `expected`, nothing is compared.
    Comparison(ArrayView got, ValueSource expected, const Rules& rules);

    /// Fills in all that follows from the values. The name, the shape and the like are taken from `described`.
    Result summarize(const FractionDone& progress = {}, const Result& described = {}) const;
    /// A float that matches only thanks to `abs`.
    struct Doubt {
        std::uint64_t index = 0;
        double excess = 0; ///< how far it lies beyond what `rel` allows
    };
    /// Those whose excess is above `floor`, in the order of their indices.
    std::vector<Doubt> doubts(double floor) const;
    /// Makes these values count as mismatches from now on.
    void reject(const std::vector<Doubt>& unexplained);
    bool hasRejected() const { return m_rejected != nullptr; }
    bool isRejected(std::uint64_t index) const { return m_rejected && (*m_rejected)[index]; }

    /// What every expected value is, where that makes for a weak check.
    enum class Sameness { Varied, AllZero, AllInfinite };
    /// It reads the expected values only as far as the first that is neither.
    Sameness sameness() const;

    /// Rows without their inputs, cut at the array's end.
    Page page(std::uint64_t first, std::uint64_t count) const;
    /// The nearest mismatch at `from` or beyond it, without wrapping around.
    std::optional<std::uint64_t> findMismatch(std::uint64_t from, bool forward) const;

    /// A stretch as doubles, for plots.
    struct Stretch {
        std::vector<double> got;
        std::vector<double> want; ///< empty if nothing is expected; NaN where nothing is compared
        std::vector<std::uint8_t> wrong;
    };
    Stretch read(std::uint64_t first, std::uint64_t count) const;
    /// The median magnitude of the expected values that are finite and not zero, in a sample of them.
    double typicalMagnitude() const;
    const ArrayView& values() const { return m_got; }

private:
    struct Chunk;

    Chunk examine(std::uint64_t first, std::uint64_t count) const;

    ArrayView m_got;
    ValueSource m_expected;
    Rules m_rules;
    bool m_absIsLimit = false;
    std::shared_ptr<const std::vector<bool>> m_rejected;
};

/// How many representable values apart two finite floats of this kind are.
std::uint64_t ulpDistance(ScalarKind kind, double a, double b);

} // namespace clwb
