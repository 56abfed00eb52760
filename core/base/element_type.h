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
    bool isRecord = false; ///< a struct, seen as its `lanes` bytes

    static std::optional<ElementType> parse(std::string_view name);
    static std::vector<std::string> allNames();

    std::string name() const;
    unsigned storedLanes() const { return lanes == 3 && !isRecord ? 4 : lanes; }
    std::size_t sizeBytes() const { return sizeOf(scalar) * storedLanes(); }

    /// Where the scalar with this user-visible index is stored, counted in scalars.
    std::uint64_t storedIndex(std::uint64_t index) const { return storedLanes() != lanes ? index + index / 3 : index; }

    bool operator==(const ElementType&) const = default;
};

/// A member of a struct. An array counts as a vector of all its scalars, so it may have any number of lanes.
struct RecordField {
    std::string name; ///< "position", or "inner.x" within a nested struct
    ElementType type;
    std::uint64_t offsetBytes = 0;

    bool operator==(const RecordField&) const = default;
};

/// A struct as the device's compiler lays it out.
struct RecordType {
    std::string name;
    std::uint64_t sizeBytes = 0;
    std::vector<RecordField> fields; ///< empty if its members could not be found

    ElementType asBytes() const { return {ScalarKind::UChar, static_cast<unsigned>(sizeBytes), true}; }
    bool operator==(const RecordType&) const = default;
};

/// "struct" before either name is optional.
const RecordType* findRecord(const std::vector<RecordType>& records, std::string_view name);

} // namespace clwb
