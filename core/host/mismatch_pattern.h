#pragma once

#include "core/report/report.h"

namespace clwb {

/// Finds what a result's mismatches have in common. They may be added in any order.
class MismatchPattern {
public:
    /// `columns` is 0 for a buffer without a shape.
    MismatchPattern(std::uint64_t lanes, std::uint64_t elements, std::uint64_t columns)
        : m_lanes(lanes), m_elements(elements), m_columns(columns) {}

    void add(const Mismatch& mismatch);
    /// "only the last 24 are wrong", or nothing if no pattern is plain.
    std::string text(const Result& result) const;

private:
    std::string place(const Result& result) const;

    std::uint64_t m_lanes, m_elements, m_columns;
    std::uint64_t m_first = UINT64_MAX, m_last = 0;
    std::uint64_t m_stride = 0; ///< the greatest common divisor of their distances
    std::uint64_t m_depth = 0;  ///< how far from the border the innermost lies
    std::uint64_t m_finite = 0;
    std::uint64_t m_wrapped = 0; ///< how many differ by a multiple of 2^32
};

} // namespace clwb
