#include "core/replay/places.h"

#include "core/base/format.h"

namespace clwb::replaying {
namespace {

using TypeKind = ValueType::Kind;

std::int64_t signedBytesOf(const ValueType& type) {
    return static_cast<std::int64_t>(type.bytes);
}

std::int64_t floorQuotient(std::int64_t offset, std::int64_t size) {
    return offset / size - (offset % size < 0 ? 1 : 0);
}

/// Appends the subscript of the elements of this size that `range` lies in, and makes `range` relative to the first.
/// Returns whether that is a single element.
bool appendSubscript(std::string& name, ByteRange& range, std::int64_t size) {
    const std::int64_t first = floorQuotient(range.offset, size);
    const std::int64_t last = floorQuotient(range.offset + std::max<std::int64_t>(1, range.bytes) - 1, size);
    name += first == last ? formatted("[{}]", first) : formatted("[{}..{}]", first, last);
    range.offset -= first * size;
    return first == last;
}

/// Of a union's members, it prefers the one whose values have the wanted type.
const ValueType::Member* memberAround(const InstrumentedKernel& kernel, const ValueType& record, ByteRange range,
                                      std::size_t wanted) {
    const ValueType::Member* found = nullptr;
    for (const ValueType::Member& member : record.members) {
        const auto offset = static_cast<std::int64_t>(member.offsetBytes);
        if (range.offset < offset || range.end() > offset + signedBytesOf(typeAt(kernel, member.type)))
            continue;
        if (member.type == wanted || innermostType(kernel, member.type) == wanted)
            return &member;
        if (!found)
            found = &member;
    }
    return found;
}

std::string withSelectors(const InstrumentedKernel& kernel, std::string name, std::size_t typeIndex, ByteRange range,
                          std::size_t wanted) {
    while (typeIndex != wanted || range.offset != 0) {
        const ValueType& type = typeAt(kernel, typeIndex);
        if (type.kind == TypeKind::Array && typeAt(kernel, type.inner).bytes > 0) {
            if (!appendSubscript(name, range, signedBytesOf(typeAt(kernel, type.inner))))
                break;
            typeIndex = type.inner;
        } else if (const ValueType::Member* member = memberAround(kernel, type, range, wanted)) {
            name += member->name.empty() ? "" : "." + member->name;
            range.offset -= static_cast<std::int64_t>(member->offsetBytes);
            typeIndex = member->type;
        } else {
            const auto laneBytes = static_cast<std::int64_t>(sizeOf(type.element.scalar));
            const bool isLane = type.kind == TypeKind::Number && type.element.lanes > 1 && range.bytes == laneBytes &&
                                range.offset >= 0 && range.offset % laneBytes == 0 &&
                                range.offset / laneBytes < type.element.lanes;
            if (isLane)
                return name + "." + laneName(static_cast<unsigned>(range.offset / laneBytes), type.element.lanes);
            break;
        }
    }
    return range.offset == 0 ? name : formatted("{} at byte {}", name, range.offset);
}

/// Whether the object is a run of elements that a kernel's argument points to, and not a variable.
bool isArgumentMemory(const MemoryObject& object) {
    return object.parameter && object.space != AddressSpace::Private;
}

std::int64_t elementBytesOf(const InstrumentedKernel& kernel, const MemoryObject& object) {
    const std::size_t element = isArgumentMemory(object) ? object.type : innermostType(kernel, object.type);
    const std::int64_t bytes = signedBytesOf(typeAt(kernel, element));
    return bytes > 0 ? bytes : static_cast<std::int64_t>(object.elementBytes);
}

} // namespace

std::string laneName(unsigned lane, unsigned lanes) {
    return lanes <= 4 ? std::string(1, "xyzw"[lane]) : formatted("s{:x}", lane);
}

std::size_t innermostType(const InstrumentedKernel& kernel, std::size_t type) {
    while (typeAt(kernel, type).kind == TypeKind::Array)
        type = typeAt(kernel, type).inner;
    return type;
}

std::int64_t elementIndexOf(const InstrumentedKernel& kernel, std::uint32_t object, std::int64_t offset) {
    return floorQuotient(offset, std::max<std::int64_t>(1, elementBytesOf(kernel, kernel.objects[object])));
}

std::string placeName(const InstrumentedKernel& kernel, std::uint32_t index, ByteRange range, std::size_t type) {
    if (index <= nullObject)
        return index == nullObject ? "*null" : "unknown memory";
    const MemoryObject& object = kernel.objects[index];
    std::string name = object.name;
    if (isArgumentMemory(object)) {
        const std::int64_t elementBytes = elementBytesOf(kernel, object);
        if (elementBytes == 0)
            return formatted("{} at byte {}", name, range.offset);
        if (!appendSubscript(name, range, elementBytes))
            return withSelectors(kernel, name, 0, range, type);
    }
    return withSelectors(kernel, name, object.type, range, type);
}

std::string pointerName(const InstrumentedKernel& kernel, Pointee pointee, std::size_t type) {
    if (pointee.object <= nullObject)
        return pointee.object == nullObject ? "null" : "a pointer into unknown memory";
    const MemoryObject& object = kernel.objects[pointee.object];
    const ValueType& whole = typeAt(kernel, object.type);
    const bool isArray = !isArgumentMemory(object) && whole.kind == TypeKind::Array;
    const std::size_t element = isArray ? whole.inner : object.type;
    const std::int64_t elementBytes = signedBytesOf(typeAt(kernel, element));
    const bool pointsToPart = element != type && (typeAt(kernel, element).kind == TypeKind::Record ||
                                                  typeAt(kernel, element).kind == TypeKind::Array);
    const auto offsetText = [&](std::int64_t count, const char* unit) {
        return count == 0 ? object.name
                          : formatted("{} {} {}{}", object.name, count < 0 ? '-' : '+', std::abs(count), unit);
    };
    if (pointsToPart || !(isArray || isArgumentMemory(object)))
        return "&" + placeName(kernel, pointee.object, {pointee.offset, signedBytesOf(typeAt(kernel, type))}, type);
    if (elementBytes > 0 && pointee.offset % elementBytes == 0)
        return offsetText(pointee.offset / elementBytes, "");
    return offsetText(pointee.offset, " bytes");
}

} // namespace clwb::replaying
