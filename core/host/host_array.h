#pragma once

#include "core/plan/plan.h"
#include "core/platform/system_memory.h"

#include <memory>

namespace clwb {

/// Elements laid out as a device stores them. It does not own them.
struct ArrayView {
    ElementType type;
    std::uint64_t count = 0;
    std::byte* data = nullptr;
    std::uint64_t fieldStride = 0; ///< for a member of structs, the bytes from one to the next

    std::uint64_t scalars() const { return count * type.lanes; }
    std::uint64_t sizeBytes() const { return count * type.sizeBytes(); }
    /// Whether the scalars follow each other, with no padding or other members between them.
    bool isPacked() const { return fieldStride == 0 && type.storedLanes() == type.lanes; }
    std::byte* scalarAt(std::uint64_t index) const {
        return fieldStride == 0 ? data + type.storedIndex(index) * sizeOf(type.scalar)
                                : data + index / type.lanes * fieldStride + index % type.lanes * sizeOf(type.scalar);
    }
    void gather(std::uint64_t first, std::uint64_t scalars, std::byte* packed) const;
    void scatter(std::uint64_t first, std::uint64_t scalars, const std::byte* packed) const;
    Number at(std::uint64_t index) const { return loadScalar(type.scalar, scalarAt(index)); }
    ArrayView slice(std::uint64_t firstElement, std::uint64_t elements) const {
        return {type, elements, data + firstElement * type.sizeBytes()};
    }
};

/// A buffer's, a region's or a field's part of its root's elements.
ArrayView partOf(const ArrayView& root, const PlannedBuffer& buffer);

/// Zeroed, page-aligned elements, followed by room for a guard. Copies share the memory.
class HostArray {
public:
    HostArray() = default;
    /// Throws std::bad_alloc.
    HostArray(ElementType type, std::uint64_t count, std::uint64_t guardElements = 0);

    /// Over memory from elsewhere, which must have room for both.
    HostArray(ElementType type, std::uint64_t count, std::uint64_t guardElements, std::shared_ptr<std::byte> memory)
        : m_type(type), m_count(count), m_guardElements(guardElements), m_memory(std::move(memory)) {}

    HostArray clone() const;
    explicit operator bool() const { return m_memory != nullptr; }

    ArrayView values() const { return withGuard().slice(0, m_count); }
    ArrayView guard() const { return withGuard().slice(m_count, m_guardElements); }
    ArrayView withGuard() const { return {m_type, m_count + m_guardElements, m_memory.get()}; }

private:
    ElementType m_type;
    std::uint64_t m_count = 0;
    std::uint64_t m_guardElements = 0;
    std::shared_ptr<std::byte> m_memory;
};

} // namespace clwb
