#include "app/layer/snapshot.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/platform/shared_files.h"

namespace clwb::capturing {
namespace {

using OwnBuffer = std::unique_ptr<_cl_mem, cl_int (*)(cl_mem)>;
using OwnEvent = std::unique_ptr<_cl_event, cl_int (*)(cl_event)>;

void requireSuccess(cl_int error) {
    if (error != CL_SUCCESS)
        throw std::runtime_error(formatted("the driver refused to copy its memory, with error {}", error));
}

/// The driver keeps a released buffer until the commands that use it have ended.
OwnBuffer makeBuffer(cl_context context, std::size_t bytes, void* contents = nullptr) {
    cl_int error = CL_SUCCESS;
    OwnBuffer buffer(
        driver.clCreateBuffer(context, contents ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE, bytes, contents, &error),
        driver.clReleaseMemObject);
    requireSuccess(error);
    return buffer;
}

/// `enqueue` takes the three arguments that end every such call.
template <class Enqueue>
cl_event enqueueAfter(std::span<const cl_event> waits, const Enqueue& enqueue) {
    cl_event event = nullptr;
    requireSuccess(enqueue(static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(), &event));
    return event;
}

cl_event enqueueRead(cl_command_queue queue, MemorySource from, std::size_t bytes, void* to,
                     std::span<const cl_event> waits) {
    return enqueueAfter(waits, [&](auto... last) {
        return driver.clEnqueueReadBuffer(queue, from.handle, CL_FALSE, from.firstByte, bytes, to, last...);
    });
}

std::array<std::size_t, 3> regionOf(const ImageNote& image) {
    std::array<std::size_t, 3> region{1, 1, 1};
    std::size_t used = 0;
    for (const std::uint64_t extent : {image.width, image.height, image.depth, image.layers})
        if (extent > 0)
            region.at(used++) = extent;
    return region;
}

} // namespace

Snapshot::Snapshot(cl_command_queue queue, LogEntry& entry, LaunchDescription launch)
    : m_queue(queue), m_context(infoOf<cl_context>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
      m_entry(entry), m_launch(std::move(launch)), m_files(m_launch.sources.size()) {
    const Log& log = captureLog();
    const std::vector<MemoryNote>& memories = m_launch.note.memories;
    for (const MemoryNote& memory : memories)
        m_bytes += memory.bytes * (memory.isWritable ? 2 : 1);
    if (const std::uint64_t used = log.header().keptBytes.fetch_add(m_bytes);
        used + m_bytes > log.header().budgetBytes) {
        discard();
        throw std::runtime_error(formatted(
            "its memory needs {}, and {} of the budget of {} is used: raise the budget, or keep fewer launches",
            bytesText(m_bytes), bytesText(used), bytesText(log.header().budgetBytes)));
    }
    try {
        for (std::size_t i = 0; i < memories.size(); ++i)
            for (const SnapshotTime moment : {SnapshotTime::Before, SnapshotTime::After}) {
                if (moment == SnapshotTime::After && !memories[i].isWritable)
                    continue;
                const std::filesystem::path& file = m_paths.emplace_back(log.dataFile(entry.launch, i, moment));
                reserveFile(file, memories[i].bytes);
                m_files[i][static_cast<std::size_t>(moment)] = mapSharedFile(file, memories[i].bytes);
            }
    } catch (const std::exception& error) {
        discard();
        throw std::runtime_error(
            formatted("its {} of memory could not be written: {}", bytesText(m_bytes), error.what()));
    }
}

void Snapshot::discard() noexcept {
    std::error_code ignored;
    for (const std::filesystem::path& file : m_paths)
        std::filesystem::remove(file, ignored);
    captureLog().header().keptBytes -= m_bytes;
}

cl_event Snapshot::enqueue(SnapshotTime moment, std::span<const cl_event> waits) {
    std::vector<OwnEvent> copies;
    std::vector<cl_event> all(waits.begin(), waits.end());
    for (std::size_t i = 0; i < m_files.size(); ++i)
        if (std::byte* to = m_files[i][static_cast<std::size_t>(moment)].get())
            all.push_back(copies.emplace_back(enqueueCopy(i, to, waits), driver.clReleaseEvent).get());
    std::uint8_t one = 1;
    const OwnBuffer flag = makeBuffer(m_context, sizeof(one), &one);
    return enqueueRead(m_queue, {flag.get()}, sizeof(one),
                       moment == SnapshotTime::Before ? &m_entry.hasInputs : &m_entry.hasOutputs, all);
}

cl_event Snapshot::enqueueCopy(std::size_t index, std::byte* to, std::span<const cl_event> waits) const {
    const MemoryNote& memory = m_launch.note.memories[index];
    const MemorySource& from = m_launch.sources[index];
    const std::array<std::size_t, 3> origin{}, region = regionOf(memory.image.value_or(ImageNote{}));
    if ((memory.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0)
        return !memory.image ? enqueueRead(m_queue, from, memory.bytes, to, waits)
                             : enqueueAfter(waits, [&](auto... last) {
                                   return driver.clEnqueueReadImage(m_queue, from.handle, CL_FALSE, origin.data(),
                                                                    region.data(), 0, 0, to, last...);
                               });
    const OwnBuffer staging = makeBuffer(m_context, memory.bytes);
    const cl_event staged = enqueueAfter(waits, [&](auto... last) {
        return memory.image ? driver.clEnqueueCopyImageToBuffer(m_queue, from.handle, staging.get(), origin.data(),
                                                                region.data(), 0, last...)
                            : driver.clEnqueueCopyBuffer(m_queue, from.handle, staging.get(), from.firstByte, 0,
                                                         memory.bytes, last...);
    });
    const OwnEvent owner(staged, driver.clReleaseEvent);
    return enqueueRead(m_queue, {staging.get()}, memory.bytes, to, {&staged, 1});
}

} // namespace clwb::capturing
