#include "core/base/number.h"

#include "core/base/format.h"

#include <charconv>
#include <cmath>

namespace clwb {

std::optional<Int128> Number::whole() const {
    if (m_isInteger)
        return m_integer;
    if (std::abs(m_real) < 0x1p100 && m_real == std::trunc(m_real))
        return static_cast<Int128>(m_real);
    return std::nullopt;
}

std::string Number::text() const {
    if (m_isInteger)
        return formatted("{}", m_integer);
    return std::isnan(m_real) ? "nan" : formatted("{}", m_real);
}

std::optional<Number> Number::fromText(std::string_view text) {
    constexpr std::size_t mostDigits = 38;
    const bool negative = text.starts_with('-');
    const std::string_view digits = text.substr(negative ? 1 : 0);
    if (!digits.empty() && digits.size() <= mostDigits && digits.find_first_not_of("0123456789") == digits.npos) {
        Int128 value = 0;
        for (const char digit : digits)
            value = value * 10 + (digit - '0');
        return Number(negative ? -value : value);
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return Number(value);
}

} // namespace clwb
