#include "core/base/element_type.h"

#include "core/base/format.h"
#include "core/base/scalar_dispatch.h"

#include <cmath>
#include <cstring>

namespace clwb {
namespace {

constexpr std::array vectorWidths{1U, 2U, 3U, 4U, 8U, 16U};

bool isSigned(ScalarKind kind) {
    return withScalarType(kind, []<class T>(T) { return std::is_signed_v<T>; });
}

Number roundedTo(ScalarKind kind, const Number& value) {
    std::array<std::byte, 8> bytes{};
    storeScalar(kind, value, bytes.data());
    return loadScalar(kind, bytes.data());
}

} // namespace

std::size_t sizeOf(ScalarKind kind) {
    return withScalarType(kind, [](auto value) { return sizeof value; });
}

bool isFloating(ScalarKind kind) {
    return kind >= ScalarKind::Half;
}

Int128 lowestOf(ScalarKind integerKind) {
    return isSigned(integerKind) ? -highestOf(integerKind) - 1 : 0;
}

Int128 highestOf(ScalarKind integerKind) {
    return (Int128{1} << (8 * sizeOf(integerKind) - (isSigned(integerKind) ? 1 : 0))) - 1;
}

std::optional<std::string> whyNotRepresentable(ScalarKind kind, const Number& value) {
    if (isFloating(kind)) {
        if (std::isfinite(value.real()) && !std::isfinite(roundedTo(kind, value).real()))
            return formatted("{} is too large for {}", value.text(), nameOf(kind));
        return std::nullopt;
    }
    const auto whole = value.whole();
    if (!whole && !(std::abs(value.real()) >= 0x1p64))
        return formatted("{} is not a whole number, which {} needs", value.text(), nameOf(kind));
    if (!whole || *whole < lowestOf(kind) || *whole > highestOf(kind))
        return formatted("{} does not fit {} ({} to {})", value.text(), nameOf(kind), lowestOf(kind), highestOf(kind));
    return std::nullopt;
}

void storeScalar(ScalarKind kind, const Number& value, std::byte* to) {
    withScalarType(kind, [&]<class T>(T stored) {
        if constexpr (std::is_integral_v<T>)
            stored = static_cast<T>(value.whole().value_or(0));
        else
            stored = static_cast<T>(value.real());
        std::memcpy(to, &stored, sizeof stored);
    });
}

Number loadScalar(ScalarKind kind, const std::byte* from) {
    return withScalarType(kind, [&]<class T>(T stored) {
        std::memcpy(&stored, from, sizeof stored);
        if constexpr (std::is_integral_v<T>)
            return Number(stored);
        else
            return Number(static_cast<double>(stored));
    });
}

std::string scalarText(ScalarKind kind, const Number& value) {
    if (value.isInteger() || kind == ScalarKind::Double || !std::isfinite(value.real()))
        return value.text();
    if (kind == ScalarKind::Half)
        return formatted("{:.5g}", value.real());
    return formatted("{}", static_cast<float>(value.real()));
}

std::optional<ElementType> ElementType::parse(std::string_view name) {
    const std::string_view scalarName = name.substr(0, name.find_first_of("0123456789"));
    if (const auto scalar = parseName<ScalarKind>(scalarName))
        for (const unsigned lanes : vectorWidths)
            if (name.substr(scalarName.size()) == (lanes == 1 ? "" : std::to_string(lanes)))
                return ElementType{*scalar, lanes};
    return std::nullopt;
}

std::vector<std::string> ElementType::allNames() {
    std::vector<std::string> names;
    for (const unsigned lanes : vectorWidths)
        for (std::size_t kind = 0; kind < namesOf(ScalarKind{}).size(); ++kind)
            names.push_back(ElementType{static_cast<ScalarKind>(kind), lanes}.name());
    return names;
}

std::string ElementType::name() const {
    return nameOf(scalar) + (lanes == 1 ? "" : std::to_string(lanes));
}

const RecordType* findRecord(const std::vector<RecordType>& records, std::string_view name) {
    const auto bare = [](std::string_view text) { return text.substr(text.starts_with("struct ") ? 7 : 0); };
    for (const RecordType& record : records)
        if (bare(record.name) == bare(name))
            return &record;
    return nullptr;
}

} // namespace clwb
