#pragma once

#include "core/base/enum_names.h"
#include "core/base/number.h"

#include <cstddef>
#include <cstdint>

namespace clwb {

enum class ScalarKind { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };
constexpr auto namesOf(ScalarKind) {
    return std::array{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"};
}

std::size_t sizeOf(ScalarKind kind);
bool isFloating(ScalarKind kind);
Int128 lowestOf(ScalarKind integerKind);
Int128 highestOf(ScalarKind integerKind);

/// Why `value` cannot be held by `kind`, such as "300 does not fit uchar (0 to 255)"; nothing if it can.
std::optional<std::string> whyNotRepresentable(ScalarKind kind, const Number& value);

/// Converts as C does, rounding floats to nearest.
void storeScalar(ScalarKind kind, const Number& value, std::byte* to);
Number loadScalar(ScalarKind kind, const std::byte* from);

/// The shortest text that identifies the value within its own type: 0.1f is "0.1".
std::string scalarText(ScalarKind kind, const Number& value);

/// An OpenCL scalar or vector type. Users index scalars and never see the fourth lane that a 3-vector is stored with.
struct ElementType {
    ScalarKind scalar = ScalarKind::Float;
    unsigned lanes = 1;

    static std::optional<ElementType> parse(std::string_view name);
    static std::vector<std::string> allNames();

    std::string name() const;
    unsigned storedLanes() const { return lanes == 3 ? 4 : lanes; }
    std::size_t sizeBytes() const { return sizeOf(scalar) * storedLanes(); }

    /// Where the scalar with this user-visible index is stored, counted in scalars.
    std::uint64_t storedIndex(std::uint64_t index) const { return lanes == 3 ? index + index / 3 : index; }

    bool operator==(const ElementType&) const = default;
};

} // namespace clwb
