#include "core/instrument/value_types.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb::instrumenting {

std::string ValueTypes::nameFor(const Type& type) const {
    std::string name = type.opaque;
    if (type.element) {
        name = type.element->name();
    } else if (!type.pointee.empty()) {
        const Type& target = m_types.describe(type.pointee);
        const bool isImplied = target.space == AddressSpace::Private || target.space == AddressSpace::Generic;
        name = (isImplied ? "" : nameOf(target.space) + " ") + nameFor(target) + "*";
    } else if (!type.record.empty()) {
        name = type.record.substr(type.record.find(' ') + 1);
    }
    for (const std::uint64_t length : type.dimensions)
        name += length > 0 ? formatted("[{}]", length) : "[]";
    return name;
}

std::size_t ValueTypes::indexOf(const Type& type) {
    constexpr std::uint64_t pointerBytes = 8;

    const std::string name = nameFor(type);
    const auto [known, isNew] = m_indices.try_emplace(name, m_table.size());
    const std::size_t index = known->second;
    if (!isNew)
        return index;
    m_table.push_back({.name = name}); // first, since a struct may point to itself

    using enum ValueType::Kind;
    if (type.isArray()) {
        Type element = type;
        element.dimensions.erase(element.dimensions.begin());
        const std::size_t inner = indexOf(element);
        const std::uint64_t length = type.dimensions.front();
        m_table[index] = {
            .kind = Array, .name = name, .bytes = length * m_table[inner].bytes, .inner = inner, .length = length};
        m_alignments[index] = m_alignments[inner];
    } else if (type.element) {
        m_table[index] = {.kind = Number, .name = name, .bytes = type.element->sizeBytes(), .element = *type.element};
        m_alignments[index] = type.element->sizeBytes();
    } else if (type.isPointer()) {
        m_table[index] = {.kind = Pointer, .name = name, .bytes = pointerBytes};
        m_alignments[index] = pointerBytes;
        const std::size_t inner = indexOf(m_types.describe(type.pointee));
        m_table[index].inner = inner;
    } else if (type.isRecord()) {
        layOut(index, type);
    }
    return index;
}

void ValueTypes::layOut(std::size_t index, const Type& record) {
    const SyntaxNode* declaration = m_types.declarationOf(record);
    if (!declaration || anyNode(*declaration, [](const SyntaxNode& node) {
            return node.kind == "AlignedAttr" || node.kind == "MaxFieldAlignmentAttr";
        }))
        return;
    ValueType laidOut{.kind = ValueType::Kind::Record, .name = m_table[index].name};
    std::uint64_t alignment = 1;
    const auto aligned = [](std::uint64_t bytes, std::uint64_t to) { return (bytes + to - 1) / to * to; };
    for (const SyntaxNode& field : declaration->children) {
        if (field.kind != "FieldDecl")
            continue;
        const std::size_t type = indexOf(m_types.of(field));
        if (m_table[type].bytes == 0)
            return;
        const std::uint64_t own = m_types.isPacked(field) ? 1 : m_alignments[type];
        const std::uint64_t offset = declaration->operation == "union" ? 0 : aligned(laidOut.bytes, own);
        laidOut.members.push_back({field.name, offset, type});
        laidOut.bytes = std::max(laidOut.bytes, offset + m_table[type].bytes);
        alignment = std::max(alignment, own);
    }
    laidOut.bytes = aligned(laidOut.bytes, alignment);
    m_table[index] = std::move(laidOut);
    m_alignments[index] = alignment;
}

} // namespace clwb::instrumenting
