#include "app/layer/transfers.h"

#include "app/layer/queues.h"

#include <tuple>

namespace clwb::capturing {
namespace {

// Each of these finds a transfer's size among the arguments of its call, which are counted from 0.

template <std::size_t size>
struct Bytes {
    static std::uint64_t in(const auto& arguments) { return std::get<size>(arguments); }
};

template <std::size_t region>
struct Box {
    static std::uint64_t in(const auto& arguments) {
        const std::size_t* sizes = std::get<region>(arguments);
        return sizes ? sizes[0] * sizes[1] * sizes[2] : 0;
    }
};

template <std::size_t image, std::size_t region>
struct Pixels {
    static std::uint64_t in(const auto& arguments) {
        return Box<region>::in(arguments)*infoOf<std::size_t>(driver.clGetImageInfo, std::get<image>(arguments),
                                                              CL_IMAGE_ELEMENT_SIZE);
    }
};

struct NoSize {
    static std::uint64_t in(const auto&) { return 0; }
};

constexpr std::size_t neverBlocks = 0;

/// `blocking` is the position of the argument that says whether the call waits.
template <auto call, EntryKind kind, class Size, std::size_t blocking = neverBlocks, class Answer, class... Arguments>
Answer transfer(Arguments... given) {
    std::tuple arguments(given...);
    const auto queue = KnownQueue::of(std::get<0>(arguments));
    if constexpr (blocking != neverBlocks)
        if (queue && std::get<blocking>(arguments) && queue->isInOrder())
            queue->follow();
    LogEntry* entry = queue ? captureLog().add(kind) : nullptr;
    if (!entry)
        return (driver.*call)(given...);
    entry->queue = queue->note();
    entry->bytes = Size::in(arguments);
    Answer answer{};
    const auto enqueue = [&](cl_event* event) {
        std::get<cl_event*>(arguments) = event;
        answer = std::apply(driver.*call, arguments);
    };
    if constexpr (std::is_same_v<Answer, cl_int>)
        enqueueWatched(*queue, *entry, std::get<cl_event*>(arguments), answer, enqueue);
    else
        enqueueWatched(*queue, *entry, std::get<cl_event*>(arguments), *std::get<cl_int*>(arguments), enqueue);
    queue->collect();
    return answer;
}

} // namespace

void hookTransfers(cl_icd_dispatch& calls) {
    using enum EntryKind;
#define CLWB_TRANSFER(call, ...) calls.call = transfer<&cl_icd_dispatch::call, __VA_ARGS__>
    CLWB_TRANSFER(clEnqueueReadBuffer, Read, Bytes<4>, 2);
    CLWB_TRANSFER(clEnqueueReadBufferRect, Read, Box<5>, 2);
    CLWB_TRANSFER(clEnqueueReadImage, Read, Pixels<1, 4>, 2);
    CLWB_TRANSFER(clEnqueueWriteBuffer, Write, Bytes<4>);
    CLWB_TRANSFER(clEnqueueWriteBufferRect, Write, Box<5>);
    CLWB_TRANSFER(clEnqueueWriteImage, Write, Pixels<1, 4>);
    CLWB_TRANSFER(clEnqueueCopyBuffer, Copy, Bytes<5>);
    CLWB_TRANSFER(clEnqueueCopyBufferRect, Copy, Box<5>);
    CLWB_TRANSFER(clEnqueueCopyImage, Copy, Pixels<1, 5>);
    CLWB_TRANSFER(clEnqueueCopyImageToBuffer, Copy, Pixels<1, 4>);
    CLWB_TRANSFER(clEnqueueCopyBufferToImage, Copy, Pixels<2, 5>);
    CLWB_TRANSFER(clEnqueueSVMMemcpy, Copy, Bytes<4>, 1);
    CLWB_TRANSFER(clEnqueueFillBuffer, Fill, Bytes<5>);
    CLWB_TRANSFER(clEnqueueFillImage, Fill, Pixels<1, 4>);
    CLWB_TRANSFER(clEnqueueSVMMemFill, Fill, Bytes<4>);
    CLWB_TRANSFER(clEnqueueMapBuffer, Map, Bytes<5>, 2);
    CLWB_TRANSFER(clEnqueueMapImage, Map, Pixels<1, 5>, 2);
    CLWB_TRANSFER(clEnqueueSVMMap, Map, Bytes<4>, 1);
    CLWB_TRANSFER(clEnqueueUnmapMemObject, Unmap, NoSize);
    CLWB_TRANSFER(clEnqueueSVMUnmap, Unmap, NoSize);
    CLWB_TRANSFER(clEnqueueMigrateMemObjects, Migrate, NoSize);
    CLWB_TRANSFER(clEnqueueSVMMigrateMem, Migrate, NoSize);
#undef CLWB_TRANSFER
}

} // namespace clwb::capturing
