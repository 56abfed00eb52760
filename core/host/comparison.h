#pragma once

#include "core/host/value_source.h"
#include "core/report/page.h"

namespace clwb {

/// A result's values against what the host expects of them. It owns neither.
class Comparison {
public:
    struct Rules {
        Tolerance tolerance; ///< a missing `abs` is derived from the expected values
        bool startedAsPoison = false;
        bool expectsFromPoison = false; ///< the expectation reads an unfilled buffer; poison in it is not compared
        std::function<bool(std::uint64_t)> leftAlone; ///< if set, whether expected poison at an index is not compared
        std::uint64_t columns = 0;                    ///< of a buffer that has a shape
    };

    /// Without `expected`, nothing is compared.
    Comparison(ArrayView got, ValueSource expected, const Rules& rules);

    /// Fills in all but the name and the inputs.
    Result summarize(const FractionDone& progress = {}) const;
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
    const ArrayView& values() const { return m_got; }

private:
    struct Chunk;

    Chunk examine(std::uint64_t first, std::uint64_t count) const;
    double typicalMagnitude() const;

    ArrayView m_got;
    ValueSource m_expected;
    Rules m_rules;
};

/// How many representable values apart two finite floats of this kind are.
std::uint64_t ulpDistance(ScalarKind kind, double a, double b);

} // namespace clwb
