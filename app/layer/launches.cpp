#include "app/layer/launches.h"

#include "app/layer/events.h"
#include "app/layer/queues.h"
#include "app/layer/snapshot.h"
#include "core/capture_log/content_hash.h"
#include "core/platform/shared_files.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

const Choice* choice = nullptr;

struct LaunchCall {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const std::size_t* offset;
    const std::size_t* global;
    const std::size_t* local;
    cl_uint waitCount;
    const cl_event* waits;
    cl_event* event;
    bool isTask = false;

    cl_int enqueue(cl_uint count, const cl_event* after, cl_event* made) const {
        return isTask ? driver.clEnqueueTask(queue, kernel, count, after, made)
                      : driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, after,
                                                      made);
    }
    bool isWellFormed() const {
        return dimensions >= 1 && dimensions <= 3 && global && (waitCount > 0) == (waits != nullptr);
    }
};

/// The file by which all processes agree on the first launch of a kernel and its program.
std::filesystem::path claimOf(const KnownKernel& kernel) {
    const auto program = known<KnownProgram>().find(kernel.program);
    return captureLog().folder() / "claims" / contentHash((program ? program->identity : "") + kernel.name);
}

bool claimFirstLaunch(KnownKernel& kernel) {
    if (kernel.wasConsidered.load(std::memory_order_relaxed) || kernel.wasConsidered.exchange(true))
        return false;
    const bool isChosen =
        choice->kernels.empty() ? choice->launches.empty() : std::ranges::count(choice->kernels, kernel.name) > 0;
    bool isFirst = false;
    if (isChosen)
        guarded([&] { isFirst = claimFile(claimOf(kernel)); });
    return isFirst;
}

cl_int launchListed(const LaunchCall& call, KnownQueue& queue, LogEntry& entry) {
    cl_int error = CL_SUCCESS;
    enqueueWatched(queue, entry, call.event, error,
                   [&](cl_event* event) { error = call.enqueue(call.waitCount, call.waits, event); });
    return error;
}

/// Copies that were enqueued may still write to the snapshot's files, so those stay mapped for good.
void abandon(const std::shared_ptr<Snapshot>& snapshot) {
    new std::shared_ptr(snapshot);
}

/// The launch waits for the copies of its inputs, so they are on the disk even if it takes the process down.
cl_int launchKept(const LaunchCall& call, KnownQueue& queue, LogEntry& entry, KnownKernel& kernel) {
    const Log& log = captureLog();
    Log::publish(entry, EntryState::Unfinished);
    std::shared_ptr<Snapshot> snapshot;
    cl_event inputs = nullptr;
    try {
        LaunchDescription launch = describeLaunch(kernel);
        if (!launch.note.obstacle.empty())
            throw std::runtime_error(launch.note.obstacle);
        launch.note.entry = log.indexOf(entry);
        if (call.offset)
            launch.note.offset.assign(call.offset, call.offset + call.dimensions);
        snapshot = std::make_shared<Snapshot>(call.queue, entry, launch);
        log.add({.launch = launch.note});
        inputs = snapshot->enqueue(SnapshotTime::Before, {call.waits, call.waitCount});
    } catch (const std::exception& error) {
        guarded([&] {
            if (snapshot) {
                snapshot->discard();
                abandon(snapshot);
            }
            log.add({.launch = LaunchNote{.entry = log.indexOf(entry), .obstacle = error.what()}});
        });
        return launchListed(call, queue, entry);
    }

    cl_event event = nullptr, last = nullptr;
    entry.calledNs = log.nowNs();
    const cl_int error = call.enqueue(1, &inputs, &event);
    if (error != CL_SUCCESS) {
        entry.error = error;
        Log::publish(entry, EntryState::Refused);
        snapshot->discard();
        queue.watch({.event = inputs, .memoryInUse = snapshot});
        return error;
    }
    driver.clReleaseEvent(inputs);
    if (!guarded([&] { last = snapshot->enqueue(SnapshotTime::After, {&event, 1}); }))
        guarded([&] { abandon(snapshot); });
    if (call.event && last)
        standIn(last, event);
    else if (call.event)
        driver.clRetainEvent(event);
    if (call.event)
        *call.event = last ? last : event;
    queue.watch({&entry, event, last, snapshot});
    return CL_SUCCESS;
}

cl_int launch(const LaunchCall& call) {
    const auto queue = KnownQueue::of(call.queue);
    const auto kernel = known<KnownKernel>().find(call.kernel);
    LogEntry* entry = queue && kernel && call.isWellFormed() ? captureLog().add(EntryKind::Launch) : nullptr;
    if (!entry)
        return call.enqueue(call.waitCount, call.waits, call.event);
    entry->name = kernel->nameNote;
    entry->queue = queue->note();
    entry->dimensions = static_cast<std::uint8_t>(call.dimensions);
    for (cl_uint i = 0; i < call.dimensions; ++i) {
        entry->global[i] = call.global[i];
        entry->local[i] = call.local ? static_cast<std::uint32_t>(call.local[i]) : 0;
    }
    const bool hasItems = std::count(call.global, call.global + call.dimensions, 0) == 0;
    const bool isFirst = hasItems && claimFirstLaunch(*kernel);
    const cl_int error = isFirst || std::ranges::binary_search(choice->launches, entry->launch)
                             ? launchKept(call, *queue, *entry, *kernel)
                             : launchListed(call, *queue, *entry);
    // An application may try sizes until the driver takes one. That one is then the first launch.
    if (isFirst && error != CL_SUCCESS)
        guarded([&] {
            std::filesystem::remove(claimOf(*kernel));
            kernel->wasConsidered = false;
        });
    queue->collect();
    return error;
}

cl_int enqueueRange(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                    const std::size_t* global, const std::size_t* local, cl_uint waitCount, const cl_event* waits,
                    cl_event* event) {
    return launch({queue, kernel, dimensions, offset, global, local, waitCount, waits, event});
}

cl_int enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waits,
                   cl_event* event) {
    const std::size_t one = 1;
    return launch({queue, kernel, 1, nullptr, &one, &one, waitCount, waits, event, true});
}

} // namespace

void hookLaunches(cl_icd_dispatch& calls) {
    auto* read = new Choice(captureLog().choice());
    std::ranges::sort(read->launches);
    choice = read;
    calls.clEnqueueNDRangeKernel = enqueueRange;
    calls.clEnqueueTask = enqueueTask;
}

} // namespace clwb::capturing
