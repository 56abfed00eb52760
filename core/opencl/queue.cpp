#include "core/opencl/queue.h"

#include <cstring>

namespace clwb {
namespace {

using Triple = std::array<std::size_t, 3>;
constexpr Triple origin{};

Triple extentOf(const Memory& image) {
    Triple extent{1, 1, 1};
    std::ranges::copy(image.image->sizes(), extent.begin());
    return extent;
}

/// No call copies between SVM and a memory object. A USE_HOST_PTR buffer over an SVM allocation has that allocation as
/// its storage, and so can stand in for it.
Region asMemoryObject(const cl::CommandQueue& queue, const Region& region) {
    const Memory& memory = region.memory;
    if (memory.svm == Svm::None)
        return region;
    const std::uint64_t offsetBytes = memory.svmOffsetBytes + region.offsetBytes;
    cl_int code = CL_SUCCESS;
    const cl::Buffer buffer(infoOf<cl::Context>(queue, CL_QUEUE_CONTEXT), CL_MEM_USE_HOST_PTR,
                            offsetBytes + region.sizeBytes, memory.svmAllocation.get(), &code);
    check(code, "clCreateBuffer", memory.name);
    return {{buffer, memory.name}, offsetBytes, region.sizeBytes};
}

/// Calls a clEnqueue function, which all end with a wait list and an event.
template <class Function, class... Arguments>
Event enqueue(const char* call, std::string_view subject, const Events& waits, Function function,
              Arguments... arguments) {
    std::vector<cl_event> list;
    for (const Event& wait : waits)
        list.push_back(wait.handle());
    cl_event event = nullptr;
    check(function(arguments..., static_cast<cl_uint>(list.size()), list.empty() ? nullptr : list.data(), &event), call,
          subject);
    return {cl::Event(event, false)};
}

/// Calls `visit(mapped, offset in the packed array, size)` for each row.
template <class Visit>
void forEachRow(const Mapping& mapping, Visit visit) {
    const auto& image = mapping.region.memory.image;
    const std::uint64_t rows = image ? image->rows() : 1, slices = image ? image->slices() : 1;
    const std::uint64_t rowBytes = mapping.region.sizeBytes / rows / slices;
    for (std::uint64_t slice = 0; slice < slices; ++slice)
        for (std::uint64_t row = 0; row < rows; ++row)
            visit(mapping.data + slice * mapping.slicePitch + row * mapping.rowPitch, (slice * rows + row) * rowBytes,
                  rowBytes);
}

} // namespace

// With USE_HOST_PTR, both sides may be the same memory.
void Mapping::copyTo(std::byte* packed) const {
    forEachRow(*this, [&](std::byte* row, std::size_t at, std::size_t size) { std::memmove(packed + at, row, size); });
}

void Mapping::copyFrom(const std::byte* packed) const {
    forEachRow(*this, [&](std::byte* row, std::size_t at, std::size_t size) { std::memmove(row, packed + at, size); });
}

Queue::Queue(const Context& context, Device device, bool outOfOrder, bool profiling)
    : m_device(std::move(device)),
      m_isTimed(profiling && m_device.info<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION) > 0),
      m_isOutOfOrder(outOfOrder) {
    const cl_command_queue_properties properties =
        (outOfOrder ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0) | (profiling ? CL_QUEUE_PROFILING_ENABLE : 0);
    cl_int code = CL_SUCCESS;
    m_handle = cl::CommandQueue(context.handle(), m_device.handle, properties, &code);
    check(code, "clCreateCommandQueue", m_device.summary.name);
}

Event Queue::write(const Region& to, const void* from, const Events& waits) const {
    const Memory& memory = to.memory;
    if (memory.svm != Svm::None)
        return enqueue("clEnqueueSVMMemcpy", memory.name, waits, clEnqueueSVMMemcpy, m_handle(), CL_FALSE,
                       to.svmPointer(), from, to.sizeBytes);
    if (memory.image)
        return enqueue("clEnqueueWriteImage", memory.name, waits, clEnqueueWriteImage, m_handle(), memory.handle(),
                       CL_FALSE, origin.data(), extentOf(memory).data(), 0, 0, from);
    return enqueue("clEnqueueWriteBuffer", memory.name, waits, clEnqueueWriteBuffer, m_handle(), memory.handle(),
                   CL_FALSE, to.offsetBytes, to.sizeBytes, from);
}

Event Queue::read(const Region& from, void* to, const Events& waits) const {
    const Memory& memory = from.memory;
    if (memory.svm != Svm::None)
        return enqueue("clEnqueueSVMMemcpy", memory.name, waits, clEnqueueSVMMemcpy, m_handle(), CL_FALSE, to,
                       from.svmPointer(), from.sizeBytes);
    if (memory.image)
        return enqueue("clEnqueueReadImage", memory.name, waits, clEnqueueReadImage, m_handle(), memory.handle(),
                       CL_FALSE, origin.data(), extentOf(memory).data(), 0, 0, to);
    return enqueue("clEnqueueReadBuffer", memory.name, waits, clEnqueueReadBuffer, m_handle(), memory.handle(),
                   CL_FALSE, from.offsetBytes, from.sizeBytes, to);
}

Event Queue::copy(const Region& from, const Region& to, const Events& waits) const {
    const Memory &source = from.memory, &target = to.memory;
    if (source.svm != Svm::None && target.svm != Svm::None)
        return write(to, from.svmPointer(), waits);
    if (source.svm != Svm::None || target.svm != Svm::None)
        return copy(asMemoryObject(m_handle, from), asMemoryObject(m_handle, to), waits);
    if (source.image && target.image)
        return enqueue("clEnqueueCopyImage", source.name, waits, clEnqueueCopyImage, m_handle(), source.handle(),
                       target.handle(), origin.data(), origin.data(), extentOf(source).data());
    if (source.image)
        return enqueue("clEnqueueCopyImageToBuffer", source.name, waits, clEnqueueCopyImageToBuffer, m_handle(),
                       source.handle(), target.handle(), origin.data(), extentOf(source).data(), to.offsetBytes);
    if (target.image)
        return enqueue("clEnqueueCopyBufferToImage", target.name, waits, clEnqueueCopyBufferToImage, m_handle(),
                       source.handle(), target.handle(), from.offsetBytes, origin.data(), extentOf(target).data());
    return enqueue("clEnqueueCopyBuffer", source.name, waits, clEnqueueCopyBuffer, m_handle(), source.handle(),
                   target.handle(), from.offsetBytes, to.offsetBytes, from.sizeBytes);
}

Event Queue::fill(const Region& to, const void* pattern, std::size_t patternBytes) const {
    return enqueue("clEnqueueFillBuffer", to.memory.name, {}, clEnqueueFillBuffer, m_handle(), to.memory.handle(),
                   pattern, patternBytes, to.offsetBytes, to.sizeBytes);
}

Event Queue::map(Mapping& mapping, MapMode mode, const Events& waits) const {
    const Region& region = mapping.region;
    const Memory& memory = region.memory;
    const cl_map_flags flags = mode == MapMode::Read   ? CL_MAP_READ
                               : mode == MapMode::Edit ? CL_MAP_READ | CL_MAP_WRITE
                                                       : CL_MAP_WRITE_INVALIDATE_REGION;
    if (memory.svm != Svm::None) {
        mapping.data = region.svmPointer();
        return enqueue("clEnqueueSVMMap", memory.name, waits, clEnqueueSVMMap, m_handle(), CL_FALSE, flags,
                       mapping.data, region.sizeBytes);
    }
    const auto call = [&](cl_uint count, const cl_event* list, cl_event* event) {
        cl_int code = CL_SUCCESS;
        mapping.data = static_cast<std::byte*>(
            memory.image ? clEnqueueMapImage(m_handle(), memory.handle(), CL_FALSE, flags, origin.data(),
                                             extentOf(memory).data(), &mapping.rowPitch, &mapping.slicePitch, count,
                                             list, event, &code)
                         : clEnqueueMapBuffer(m_handle(), memory.handle(), CL_FALSE, flags, region.offsetBytes,
                                              region.sizeBytes, count, list, event, &code));
        return code;
    };
    return enqueue(memory.image ? "clEnqueueMapImage" : "clEnqueueMapBuffer", memory.name, waits, call);
}

Event Queue::unmap(const Mapping& mapping, const Events& waits) const {
    const Memory& memory = mapping.region.memory;
    if (memory.svm != Svm::None)
        return enqueue("clEnqueueSVMUnmap", memory.name, waits, clEnqueueSVMUnmap, m_handle(), mapping.data);
    return enqueue("clEnqueueUnmapMemObject", memory.name, waits, clEnqueueUnmapMemObject, m_handle(), memory.handle(),
                   mapping.data);
}

Event Queue::launch(const cl::Kernel& kernel, std::string_view name, const WorkSize& size, const Events& waits) const {
    const auto orNull = [](const std::vector<std::uint64_t>& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
    return enqueue("clEnqueueNDRangeKernel", name, waits, clEnqueueNDRangeKernel, m_handle(), kernel(),
                   static_cast<cl_uint>(size.global.size()), orNull(size.offset), size.global.data(),
                   orNull(size.local));
}

void Queue::flush() const {
    check(m_handle.flush(), "clFlush");
}

void Queue::finish() const {
    check(m_handle.finish(), "clFinish");
}

std::shared_ptr<std::byte> allocatePinned(const Context& context, const Device& device, std::uint64_t sizeBytes) {
    const Queue queue(context, device, false, false);
    Mapping mapping{
        Region::all(Memory::buffer(context, "the pinned memory", {.pointer = HostPointer::Alloc}, sizeBytes, nullptr))};
    queue.map(mapping, MapMode::Edit).wait(mapping.region.memory.name);
    return {mapping.data, [queue, mapping](std::byte* data) {
                queue.handle().enqueueUnmapMemObject(mapping.region.memory.handle, data);
                queue.handle().finish();
            }};
}

} // namespace clwb
