#include "core/host/mismatch_pattern.h"

#include "core/base/format.h"
#include "core/base/wording.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clwb {

void MismatchPattern::add(const Mismatch& mismatch) {
    const std::uint64_t index = mismatch.index;
    if (m_stride != 1 && m_first != UINT64_MAX)
        m_stride = std::gcd(m_stride, std::max(index, m_first) - std::min(index, m_first));
    m_first = std::min(m_first, index);
    m_last = std::max(m_last, index);
    m_finite += std::isfinite(mismatch.got.real()) ? 1 : 0;
    // Above 2^53, doubles are so far apart that their differences are multiples of 2^32 by chance.
    const auto got = mismatch.got.whole(), want = mismatch.want.whole();
    const bool isExact =
        mismatch.want.isInteger() || std::max(std::abs(mismatch.got.real()), std::abs(mismatch.want.real())) < 0x1p53;
    m_wrapped += got && want && isExact && (*got - *want) % (Int128{1} << 32) == 0 ? 1 : 0;
    if (m_columns > 0) {
        const std::uint64_t row = index / m_lanes / m_columns, column = index / m_lanes % m_columns;
        m_depth = std::max(m_depth, std::min({row, column, m_elements / m_columns - 1 - row, m_columns - 1 - column}));
    }
}

std::string MismatchPattern::place(const Result& result) const {
    const std::uint64_t wrong = result.mismatches, scalars = result.scalars();
    if (wrong == 1)
        return scalars > 2 && m_last + 1 == scalars ? "only the last is wrong"
               : scalars > 2 && m_first == 0        ? "only the first is wrong"
                                                    : "";
    if (wrong == result.compared)
        return {};
    if (m_last - m_first + 1 == wrong)
        return m_last + 1 == scalars ? formatted("only the last {} are wrong", grouped(wrong))
               : m_first == 0        ? formatted("only the first {} are wrong", grouped(wrong))
                                     : formatted("only {} to {} are wrong", grouped(m_first), grouped(m_last));
    if (m_columns > 0 && m_depth < 4 && 4 * (m_depth + 1) <= std::min(m_columns, m_elements / m_columns) &&
        wrong >= m_columns / 2)
        return m_depth == 0 ? "only the border is wrong" : formatted("only a border {} wide is wrong", m_depth + 1);
    // Some of them may be right by chance.
    if (m_stride > 1 && wrong >= 4 && wrong * 10 >= scalars / m_stride * 9) {
        constexpr std::array ordinals{"second", "third", "fourth"};
        return m_stride <= 4 ? formatted("every {} is wrong, from {}", ordinals[m_stride - 2], m_first)
                             : formatted("one in every {} is wrong, from {}", grouped(m_stride), m_first);
    }
    return {};
}

std::string MismatchPattern::text(const Result& result) const {
    constexpr std::uint64_t fewUlps = 64;
    std::vector<std::string> parts{place(result)};
    const bool allExpectedFinite = std::ranges::all_of(
        result.mismatchSample, [](const Mismatch& mismatch) { return std::isfinite(mismatch.want.real()); });
    if (isFloating(result.type.scalar) && m_finite == result.mismatches && allExpectedFinite &&
        result.largestErrors->ulp <= fewUlps)
        parts.push_back(formatted("all are within {} ULP", result.largestErrors->ulp));
    else if (m_finite == 0 && result.unwritten == 0 && result.mismatches > 1)
        parts.emplace_back("all are NaN or infinite");
    if (m_wrapped == result.mismatches && sizeOf(result.type.scalar) == 8)
        parts.emplace_back("each difference is a multiple of 2^32, so a 32-bit value overflowed on one side");
    std::erase(parts, "");
    return joined(parts, "; ");
}

} // namespace clwb
