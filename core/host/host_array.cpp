#include "core/host/host_array.h"

#include <cstring>
#include <fstream>
#include <sys/mman.h>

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
    : m_type(type), m_count(count), m_guardElements(guardElements) {
    constexpr std::size_t hugePageBytes = std::size_t{2} << 20;
    const std::size_t bytes = (count + guardElements) * type.sizeBytes();
    void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
    if (bytes >= hugePageBytes)
        ::madvise(memory, bytes, MADV_HUGEPAGE); // page faults are most of the cost of a large fill
    m_memory.reset(static_cast<std::byte*>(memory), [bytes](std::byte* start) { ::munmap(start, bytes); });
}

HostArray HostArray::clone() const {
    HostArray copy(m_type, m_count, m_guardElements);
    std::memcpy(copy.m_memory.get(), m_memory.get(), withGuard().sizeBytes());
    return copy;
}

std::optional<std::uint64_t> availableMemoryBytes() {
    std::ifstream info("/proc/meminfo");
    for (std::string word; info >> word;)
        if (std::uint64_t kibibytes = 0; word == "MemAvailable:" && info >> kibibytes)
            return kibibytes * 1024;
    return std::nullopt;
}

} // namespace clwb
