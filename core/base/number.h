#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace clwb {

__extension__ using Int128 = __int128;

/// An exact integer or a double. The integer is wide enough for any long, ulong, or sum of a buffer of them.
class Number {
public:
    Number() = default;
    Number(Int128 value) : m_integer(value) {}
    Number(double value) : m_real(value), m_isInteger(false) {}
    template <std::integral T>
    Number(T value) : m_integer(value) {}

    bool isInteger() const { return m_isInteger; }
    Int128 integer() const { return m_integer; }
    double real() const { return m_isInteger ? static_cast<double>(m_integer) : m_real; }

    /// The value as an integer, if it is one or is a double without a fraction.
    std::optional<Int128> whole() const;

    /// The shortest text that reads back as the same value; "nan", "inf" or "-inf" if it is not finite.
    std::string text() const;
    static std::optional<Number> fromText(std::string_view text);

    bool operator==(const Number&) const = default;

private:
    Int128 m_integer = 0;
    double m_real = 0;
    bool m_isInteger = true;
};

} // namespace clwb
