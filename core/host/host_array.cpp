#include "core/host/host_array.h"

#include <cstring>

namespace clwb {

void ArrayView::gather(std::uint64_t first, std::uint64_t scalars, std::byte* packed) const {
    const std::size_t size = sizeOf(type.scalar), run = isPacked() ? scalars : 1;
    for (std::uint64_t k = 0; k < scalars; k += run)
        std::memcpy(packed + k * size, scalarAt(first + k), run * size);
}

void ArrayView::scatter(std::uint64_t first, std::uint64_t scalars, const std::byte* packed) const {
    const std::size_t size = sizeOf(type.scalar), run = isPacked() ? scalars : 1;
    for (std::uint64_t k = 0; k < scalars; k += run)
        std::memcpy(scalarAt(first + k), packed + k * size, run * size);
}

ArrayView partOf(const ArrayView& root, const PlannedBuffer& buffer) {
    if (buffer.origin == PlannedBuffer::Origin::Field)
        return {buffer.type, root.count, root.data + buffer.fieldOffsetBytes, root.type.sizeBytes()};
    return root.slice(buffer.firstElement, buffer.count);
}

HostArray::HostArray(ElementType type, std::uint64_t count, std::uint64_t guardElements)
    : m_type(type), m_count(count), m_guardElements(guardElements),
      m_memory(mapZeroedPages((count + guardElements) * type.sizeBytes())) {}

HostArray HostArray::clone() const {
    HostArray copy(m_type, m_count, m_guardElements);
    std::memcpy(copy.m_memory.get(), m_memory.get(), withGuard().sizeBytes());
    return copy;
}

} // namespace clwb
