#include "core/replay/value_display.h"

#include "core/base/format.h"
#include "core/replay/places.h"

#include <utility>

namespace clwb::replaying {
namespace {

using ValueState = ShownValue::State;

constexpr std::size_t longestValueText = 80;

std::string unsetText(ValueState state) {
    return state == ValueState::NeverSet ? "never set" : "not recorded";
}

/// Sets the state and the text of a vector, an array or a struct from its parts. A part without a value reads "?".
void summarizeParts(ShownValue& value, ValueState stateOfOmitted) {
    const auto any = [&](ValueState state) {
        return (value.omittedParts > 0 && stateOfOmitted == state) ||
               std::ranges::count(value.parts, state, &ShownValue::state) > 0;
    };
    value.state = any(ValueState::Set)           ? ValueState::Set
                  : any(ValueState::NotRecorded) ? ValueState::NotRecorded
                                                 : ValueState::NeverSet;
    std::string text;
    std::size_t listed = 0;
    for (; listed < value.parts.size() && text.size() < longestValueText; ++listed) {
        const ShownValue& part = value.parts[listed];
        text += listed == 0 ? "" : ", ";
        text += value.kind == ValueType::Kind::Record ? part.name + ": " : "";
        text += part.state == ValueState::Set ? part.text : "?";
    }
    if (listed < value.parts.size() + value.omittedParts)
        text += listed == 0 ? "…" : ", …";
    value.text = value.kind == ValueType::Kind::Number ? "(" + text + ")" : "{" + text + "}";
}

} // namespace

ValueType numberType(ElementType element) {
    return {.kind = ValueType::Kind::Number, .name = element.name(), .bytes = element.sizeBytes(), .element = element};
}

ShownValue notRecorded(std::string name) {
    return {.name = std::move(name), .state = ValueState::NotRecorded, .text = unsetText(ValueState::NotRecorded)};
}

ValueDisplay::ValueDisplay(const InstrumentedKernel& kernel, const Contents& contents, std::vector<ByteRange> changed,
                           PartLimit limit)
    : m_kernel(kernel), m_contents(contents), m_changed(std::move(changed)),
      m_mostParts(static_cast<std::size_t>(limit)) {}

ShownValue ValueDisplay::show(const ValueType& type, std::int64_t offset, std::string name, std::string path) {
    ++m_shownValues;
    ShownValue value{.name = std::move(name), .path = std::move(path), .type = type.name, .kind = type.kind};
    const ByteRange range{offset, static_cast<std::int64_t>(type.bytes)};
    value.hasChanged = std::ranges::any_of(m_changed, [&](const ByteRange& set) { return set.overlaps(range); });
    switch (type.kind) {
    case ValueType::Kind::Opaque:
        value.state = ValueState::NotRecorded;
        break;
    case ValueType::Kind::Number:
        if (type.element.lanes == 1)
            showScalar(value, type.element.scalar, offset);
        else
            addLanes(value, type, offset);
        break;
    case ValueType::Kind::Pointer:
        showPointer(value, type, offset);
        break;
    case ValueType::Kind::Array:
        addElements(value, type, offset);
        break;
    case ValueType::Kind::Record:
        addMembers(value, type, offset);
        summarizeParts(value, ValueState::NotRecorded);
        break;
    }
    if (value.state != ValueState::Set)
        value.text = unsetText(value.state);
    return value;
}

/// Set only if every byte is.
ValueState ValueDisplay::stateOfAll(ByteRange range) const {
    ValueState state = range.bytes > 0 ? ValueState::Set : ValueState::NotRecorded;
    for (std::int64_t at = range.offset; at < range.end(); ++at) {
        if (m_contents.markAt(at) == Contents::Mark::NotRecorded)
            return ValueState::NotRecorded;
        if (m_contents.markAt(at) == Contents::Mark::NeverSet)
            state = ValueState::NeverSet;
    }
    return state;
}

void ValueDisplay::showScalar(ShownValue& value, ScalarKind kind, std::int64_t offset) const {
    value.state = stateOfAll({offset, static_cast<std::int64_t>(sizeOf(kind))});
    if (value.state != ValueState::Set)
        return;
    value.number = loadScalar(kind, m_contents.bytes.data() + offset);
    value.text = scalarText(kind, *value.number);
}

void ValueDisplay::showPointer(ShownValue& value, const ValueType& type, std::int64_t offset) const {
    if (m_contents.pointee) {
        value.text = pointerName(m_kernel, *m_contents.pointee, type.inner);
        return;
    }
    showScalar(value, type.bytes == 4 ? ScalarKind::UInt : ScalarKind::ULong, offset);
    if (const auto address = std::exchange(value.number, std::nullopt))
        value.text = address->integer() == 0 ? "null" : formatted("{:#x}", address->integer());
}

void ValueDisplay::addLanes(ShownValue& value, const ValueType& type, std::int64_t offset) {
    const ValueType lane = numberType({type.element.scalar});
    for (unsigned i = 0; i < type.element.lanes; ++i) {
        const std::string name = laneName(i, type.element.lanes);
        value.parts.push_back(
            show(lane, offset + static_cast<std::int64_t>(i * lane.bytes), name, value.path + "." + name));
    }
    summarizeParts(value, ValueState::NotRecorded);
}

void ValueDisplay::addMembers(ShownValue& value, const ValueType& type, std::int64_t offset) {
    for (const ValueType::Member& member : type.members) {
        const ValueType& inner = typeAt(m_kernel, member.type);
        const std::int64_t at = offset + static_cast<std::int64_t>(member.offsetBytes);
        if (member.name.empty())
            addMembers(value, inner, at);
        else
            value.parts.push_back(show(inner, at, member.name, value.path + "." + member.name));
    }
}

void ValueDisplay::addElements(ShownValue& value, const ValueType& type, std::int64_t offset) {
    const ValueType& inner = typeAt(m_kernel, type.inner);
    std::int64_t at = offset;
    for (std::uint64_t i = 0; i < type.length && m_shownValues < m_mostParts; ++i) {
        const std::string name = formatted("[{}]", i);
        value.parts.push_back(show(inner, at, name, value.path + name));
        at += static_cast<std::int64_t>(inner.bytes);
    }
    value.omittedParts = type.length - value.parts.size();
    ValueState omitted = ValueState::NeverSet;
    for (; at < offset + static_cast<std::int64_t>(type.bytes) && omitted != ValueState::Set; ++at) {
        if (m_contents.markAt(at) == Contents::Mark::Set)
            omitted = ValueState::Set;
        else if (m_contents.markAt(at) == Contents::Mark::NotRecorded)
            omitted = ValueState::NotRecorded;
    }
    summarizeParts(value, omitted);
}

} // namespace clwb::replaying
