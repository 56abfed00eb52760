#pragma once

#include "core/opencl/event.h"
#include "core/opencl/memory.h"

namespace clwb {

/// Some bytes of a buffer or of SVM, or a whole image.
struct Region {
    Memory memory;
    std::uint64_t offsetBytes = 0;
    std::uint64_t sizeBytes = 0;

    std::byte* svmPointer() const { return memory.svmPointer() + offsetBytes; }
    static Region all(const Memory& memory) { return {memory, 0, memory.sizeBytes}; }
};

enum class MapMode { Read, Overwrite, Edit };

/// Valid from the end of its map command until it is unmapped.
struct Mapping {
    Region region;
    std::byte* data = nullptr;
    // Of an image.
    std::size_t rowPitch = 0;
    std::size_t slicePitch = 0;

    // The host's array has no padding between rows.
    void copyTo(std::byte* packed) const;
    void copyFrom(const std::byte* packed) const;
};

struct WorkSize {
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;  ///< empty to let the driver choose
    std::vector<std::uint64_t> offset; ///< may be empty
};

/// No call but finish() blocks, and each throws OpenClError.
class Queue {
public:
    Queue(const Context& context, Device device, bool outOfOrder, bool profiling);

    const cl::CommandQueue& handle() const { return m_handle; }
    const Device& device() const { return m_device; }
    /// Whether its events have real timestamps.
    bool isTimed() const { return m_isTimed; }
    bool isOutOfOrder() const { return m_isOutOfOrder; }

    Event write(const Region& to, const void* from, const Events& waits = {}) const;
    Event read(const Region& from, void* to, const Events& waits = {}) const;
    Event copy(const Region& from, const Region& to, const Events& waits = {}) const;
    /// For a buffer object. The pattern is copied at once.
    Event fill(const Region& to, const void* pattern, std::size_t patternBytes) const;
    /// Sets `mapping.data` for `mapping.region`.
    Event map(Mapping& mapping, MapMode mode, const Events& waits = {}) const;
    Event unmap(const Mapping& mapping, const Events& waits = {}) const;
    Event launch(const cl::Kernel& kernel, std::string_view name, const WorkSize& size, const Events& waits = {}) const;

    void flush() const;
    void finish() const;

private:
    Device m_device;
    cl::CommandQueue m_handle;
    bool m_isTimed;
    bool m_isOutOfOrder;
};

/// Host memory that the driver can move at full speed: an ALLOC_HOST_PTR buffer that stays mapped while this lives.
std::shared_ptr<std::byte> allocatePinned(const Context& context, const Device& device, std::uint64_t sizeBytes);

} // namespace clwb
