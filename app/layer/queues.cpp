#include "app/layer/queues.h"

#include "core/base/text.h"
#include "core/platform/own_process.h"

#include <algorithm>
#include <set>
#include <utility>

namespace clwb::capturing {
namespace {

cl_int statusOfEvent(cl_event event) {
    cl_int status = CL_QUEUED;
    const cl_int error =
        driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
    return error == CL_SUCCESS ? status : error;
}

void writeEnd(const PendingCommand& command, cl_int status) {
    const auto timeOf = [&](cl_profiling_info moment) {
        return static_cast<std::int64_t>(infoOf<cl_ulong>(driver.clGetEventProfilingInfo, command.event, moment));
    };
    LogEntry& entry = *command.entry;
    entry.error = status;
    const std::int64_t queued = timeOf(CL_PROFILING_COMMAND_QUEUED), start = timeOf(CL_PROFILING_COMMAND_START),
                       end = timeOf(CL_PROFILING_COMMAND_END);
    // A driver without timers answers with zeros, or with 0, 1, 2 and 3.
    constexpr std::int64_t largestFakeTime = 3;
    if (start > largestFakeTime && end >= start) {
        entry.startNs = entry.calledNs + (queued > 0 ? std::max<std::int64_t>(start - queued, 0) : 0);
        entry.durationNs = end - start;
    }
    Log::publish(entry, status == CL_COMPLETE ? EntryState::Finished : EntryState::Failed);
}

/// False if the command has not ended.
bool finishEntry(const PendingCommand& command) {
    const cl_int status = statusOfEvent(command.last ? command.last : command.event);
    if (status > CL_COMPLETE)
        return false;
    if (command.entry)
        writeEnd(command, command.last ? std::min(statusOfEvent(command.event), CL_COMPLETE) : status);
    driver.clReleaseEvent(command.event);
    if (command.last)
        driver.clReleaseEvent(command.last);
    return true;
}

/// The application may never name a released queue again, and its pending events would then keep it alive for good. So
/// such queues are collected whenever another is made or released.
void collectReleasedQueues(std::shared_ptr<KnownQueue> justReleased = nullptr) noexcept {
    using Queues = std::set<std::shared_ptr<KnownQueue>>;
    guarded([&] {
        static auto* released = new std::pair<std::mutex, Queues>;
        std::unique_lock lock(released->first);
        Queues queues = std::exchange(released->second, {});
        lock.unlock();
        if (justReleased)
            queues.insert(std::move(justReleased));
        std::erase_if(queues, [](const std::shared_ptr<KnownQueue>& queue) {
            queue->collect();
            return queue->pendingCount() == 0;
        });
        lock.lock();
        released->second.merge(queues);
    });
}

cl_command_queue meetQueue(cl_command_queue queue, bool hidesProfiling, std::vector<cl_queue_properties> given = {}) {
    known<KnownQueue>().erase(queue);
    collectReleasedQueues();
    if (queue)
        guarded([&] { known<KnownQueue>().set(queue, std::make_shared<KnownQueue>(queue, hidesProfiling, given)); });
    return queue;
}

cl_command_queue createQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                             cl_int* error) {
    return meetQueue(driver.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, error),
                     (properties & CL_QUEUE_PROFILING_ENABLE) == 0);
}

cl_command_queue createQueueWithProperties(cl_context context, cl_device_id device,
                                           const cl_queue_properties* properties, cl_int* error) {
    std::vector<cl_queue_properties> given, changed;
    cl_queue_properties bits = 0;
    for (const cl_queue_properties* pair = properties; pair && *pair != 0; pair += 2) {
        given.insert(given.end(), pair, pair + 2);
        if (*pair == CL_QUEUE_PROPERTIES)
            bits = pair[1];
        else
            changed.insert(changed.end(), pair, pair + 2);
    }
    if ((bits & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) != 0)
        return meetQueue(driver.clCreateCommandQueueWithProperties(context, device, properties, error), false);
    if (properties)
        given.push_back(0);
    changed.insert(changed.end(), {CL_QUEUE_PROPERTIES, bits | CL_QUEUE_PROFILING_ENABLE, 0});
    return meetQueue(driver.clCreateCommandQueueWithProperties(context, device, changed.data(), error), true, given);
}

cl_int getQueueInfo(cl_command_queue handle, cl_command_queue_info name, std::size_t size, void* value,
                    std::size_t* sizeOut) {
    const auto queue = known<KnownQueue>().find(handle);
    const bool hides = queue && queue->hidesProfiling();
    if (hides && name == CL_QUEUE_PROPERTIES_ARRAY &&
        driver.clGetCommandQueueInfo(handle, name, 0, nullptr, sizeOut) == CL_SUCCESS) {
        const std::vector<cl_queue_properties>& given = queue->givenProperties();
        const std::size_t bytes = given.size() * sizeof(cl_queue_properties);
        if (sizeOut)
            *sizeOut = bytes;
        if (value && size < bytes)
            return CL_INVALID_VALUE;
        if (value)
            std::ranges::copy(given, static_cast<cl_queue_properties*>(value));
        return CL_SUCCESS;
    }
    const cl_int error = driver.clGetCommandQueueInfo(handle, name, size, value, sizeOut);
    if (hides && name == CL_QUEUE_PROPERTIES && error == CL_SUCCESS && value)
        *static_cast<cl_command_queue_properties*>(value) &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
    return error;
}

cl_int finishQueue(cl_command_queue handle) {
    const auto queue = known<KnownQueue>().find(handle);
    if (queue)
        queue->follow();
    const cl_int error = driver.clFinish(handle);
    if (queue)
        queue->collect();
    return error;
}

cl_int releaseQueue(cl_command_queue handle) {
    collectReleasedQueues(known<KnownQueue>().find(handle));
    return driver.clReleaseCommandQueue(handle);
}

} // namespace

KnownQueue::KnownQueue(cl_command_queue handle, bool hidesProfiling, std::vector<cl_queue_properties> givenProperties)
    : m_hidesProfiling(hidesProfiling), m_givenProperties(std::move(givenProperties)) {
    const auto device = infoOf<cl_device_id>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE);
    const auto platform = infoOf<cl_platform_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    m_isInOrder = (infoOf<cl_command_queue_properties>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES) &
                   CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    guarded([&] {
        m_note = captureLog().add(
            {.queue = QueueNote{std::string(trimmed(textInfoOf(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME))),
                                std::string(trimmed(textInfoOf(driver.clGetDeviceInfo, device, CL_DEVICE_NAME))),
                                ownProcessId(), !m_isInOrder}});
    });
}

std::shared_ptr<KnownQueue> KnownQueue::of(cl_command_queue handle) noexcept {
    if (auto queue = known<KnownQueue>().find(handle))
        return queue;
    // An extension's function can make a queue without the layer.
    if (captureLog().header().isClosed || !infoOf<cl_device_id>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE))
        return nullptr;
    return known<KnownQueue>().find(meetQueue(handle, false));
}

void KnownQueue::watch(PendingCommand command) noexcept {
    guarded([&] {
        const std::lock_guard lock(m_mutex);
        m_pending.push_back(std::move(command));
    });
}

std::optional<PendingCommand> KnownQueue::take(std::size_t spared) {
    const std::lock_guard lock(m_mutex);
    if (m_pending.size() <= spared)
        return std::nullopt;
    PendingCommand command = std::move(m_pending.front());
    m_pending.pop_front();
    return command;
}

void KnownQueue::collect() noexcept {
    guarded([&] {
        // Out of order, a command may end before older ones. The limit keeps a long backlog from slowing every call.
        const std::size_t mostRunning = m_isInOrder ? 1 : 8;
        std::vector<PendingCommand> running;
        while (running.size() < mostRunning) {
            std::optional<PendingCommand> command = take(0);
            if (!command)
                break;
            if (!finishEntry(*command))
                running.push_back(std::move(*command));
        }
        const std::lock_guard lock(m_mutex);
        m_pending.insert(m_pending.begin(), running.begin(), running.end());
    });
}

std::size_t KnownQueue::pendingCount() {
    const std::lock_guard lock(m_mutex);
    return m_pending.size();
}

void KnownQueue::follow() noexcept {

    // The count keeps this from waiting for what other threads add meanwhile. The caller waits for the last command.
    for (std::size_t pending = pendingCount(); pending > 1; --pending) {
        std::optional<PendingCommand> command = take(1);
        if (!command)
            return;
        if (finishEntry(*command))
            continue;
        driver.clWaitForEvents(1, command->last ? &command->last : &command->event);
        if (!finishEntry(*command))
            watch(std::move(*command));
    }
}

void hookQueues(cl_icd_dispatch& calls) {
    calls.clCreateCommandQueue = createQueue;
    calls.clCreateCommandQueueWithProperties = createQueueWithProperties;
    calls.clGetCommandQueueInfo = getQueueInfo;
    calls.clFinish = finishQueue;
    calls.clReleaseCommandQueue = releaseQueue;
}

} // namespace clwb::capturing
