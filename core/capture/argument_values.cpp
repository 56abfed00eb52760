#include "core/capture/argument_values.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/plan/unnamed_bytes.h"

#include <algorithm>
#include <cmath>

namespace clwb::capturing {
namespace {

Expr expressionOfScalar(ScalarKind kind, const Number& value) {
    const std::string text = scalarText(kind, value);
    if (!isFloating(kind))
        return text;
    if (std::isnan(value.real()))
        return std::signbit(value.real()) ? "-NAN" : "NAN";
    if (std::isinf(value.real()))
        return value.real() < 0 ? "-INFINITY" : "INFINITY";
    // As an integer, -0 would lose its sign and a large value would overflow.
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::vector<Expr> lanesOfBytes(const ElementType& type, std::string_view bytes) {
    std::vector<Expr> lanes;
    for (std::size_t i = 0; i < type.lanes; ++i)
        lanes.push_back(expressionOfScalar(
            type.scalar,
            loadScalar(type.scalar, reinterpret_cast<const std::byte*>(bytes.data()) + i * sizeOf(type.scalar))));
    return lanes;
}

/// Padding cannot be told from a member that the source's text does not show, so each stretch between the fields is
/// given unless it is all zeros.
void addUnnamedBytes(Argument& argument, const RecordType& record, std::string_view bytes) {
    std::uint64_t start = 0;
    const auto addUpTo = [&](std::uint64_t end) {
        const std::string_view stretch = end > start ? bytes.substr(start, end - start) : "";
        if (stretch.find_first_not_of('\0') != std::string_view::npos || stretch.size() == bytes.size())
            argument.fields.emplace_back(
                keyOfBytesAt(start), lanesOfBytes({ScalarKind::UChar, static_cast<unsigned>(stretch.size())}, stretch));
    };
    for (const RecordField& field : record.fields) {
        addUpTo(field.offsetBytes);
        start = std::max(start, field.offsetBytes + field.type.lanes * sizeOf(field.type.scalar));
    }
    addUpTo(bytes.size());
}

} // namespace

Argument argumentOfBytes(const KernelParameter& parameter, const std::vector<RecordType>& records,
                         std::string_view bytes) {
    const RecordType* record = parameter.type ? nullptr : findRecord(records, parameter.typeName);
    if (!parameter.type && !record)
        throw std::runtime_error(formatted("its parameter {} is {}, whose size the compiler did not tell",
                                           parameter.name, parameter.declaration()));
    if (const std::size_t wanted = record ? record->sizeBytes : parameter.type->sizeBytes(); bytes.size() != wanted)
        throw std::runtime_error(formatted("its parameter {} is {}, which has {}, and the application gave it {}",
                                           parameter.name, parameter.declaration(), counted(wanted, "byte"),
                                           bytes.size()));
    if (!record) {
        const std::vector<Expr> lanes = lanesOfBytes(*parameter.type, bytes);
        return lanes.size() == 1 ? Argument{.text = lanes.front()}
                                 : Argument{.kind = Argument::Kind::Vector, .lanes = lanes};
    }
    Argument argument{.kind = Argument::Kind::Fields};
    for (const RecordField& field : record->fields)
        argument.fields.emplace_back(field.name, lanesOfBytes(field.type, bytes.substr(field.offsetBytes)));
    addUnnamedBytes(argument, *record, bytes);
    return argument;
}

} // namespace clwb::capturing
