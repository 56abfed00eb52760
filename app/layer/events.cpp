#include "app/layer/events.h"

#include "app/layer/queues.h"

#include <utility>

namespace clwb::capturing {
namespace {

struct StandIn {
    cl_event launch = nullptr;
    std::atomic<long> references{1};
};

/// Spares the usual event a look-up.
std::atomic<long> standIns{0};

std::shared_ptr<StandIn> standInOf(cl_event event) {
    return standIns > 0 ? known<StandIn>().find(event) : nullptr;
}

std::shared_ptr<KnownQueue> queueOfEvent(cl_event event) {
    return known<KnownQueue>().find(infoOf<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
}

cl_int retainEvent(cl_event event) {
    if (const auto standIn = standInOf(event))
        ++standIn->references;
    return driver.clRetainEvent(event);
}

cl_int releaseEvent(cl_event event) {
    if (const auto standIn = standInOf(event); standIn && --standIn->references == 0) {
        known<StandIn>().erase(event);
        --standIns;
        driver.clReleaseEvent(standIn->launch);
    }
    return driver.clReleaseEvent(event);
}

cl_int getEventInfo(cl_event event, cl_event_info name, std::size_t size, void* value, std::size_t* sizeOut) {
    const auto standIn = name == CL_EVENT_COMMAND_TYPE ? standInOf(event) : nullptr;
    const cl_int error = driver.clGetEventInfo(standIn ? standIn->launch : event, name, size, value, sizeOut);
    if (error == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value &&
        *static_cast<cl_int*>(value) <= CL_COMPLETE)
        if (const auto queue = queueOfEvent(event))
            queue->collect();
    return error;
}

cl_int getEventTime(cl_event event, cl_profiling_info name, std::size_t size, void* value, std::size_t* sizeOut) {
    if (const auto queue = queueOfEvent(event); queue && queue->hidesProfiling())
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    const auto standIn = standInOf(event);
    return driver.clGetEventProfilingInfo(standIn ? standIn->launch : event, name, size, value, sizeOut);
}

/// The application may release its event before the callback comes, and still ask about it there.
cl_int setEventCallback(cl_event event, cl_int status, void(CL_CALLBACK* callback)(cl_event, cl_int, void*),
                        void* data) {
    using Call = std::pair<decltype(callback), void*>;
    Call* call = callback && standInOf(event) ? new (std::nothrow) Call(callback, data) : nullptr;
    if (!call)
        return driver.clSetEventCallback(event, status, callback, data);
    retainEvent(event);
    const auto callAndRelease = [](cl_event ended, cl_int reached, void* held) {
        const std::unique_ptr<Call> owned(static_cast<Call*>(held));
        owned->first(ended, reached, owned->second);
        releaseEvent(ended);
    };
    const cl_int error = driver.clSetEventCallback(event, status, callAndRelease, call);
    if (error != CL_SUCCESS) {
        delete call;
        releaseEvent(event);
    }
    return error;
}

cl_int waitForEvents(cl_uint count, const cl_event* events) {
    const cl_int error = driver.clWaitForEvents(count, events);
    for (cl_uint i = 0; i < count && (error == CL_SUCCESS || error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
         ++i)
        if (const auto queue = queueOfEvent(events[i]))
            queue->collect();
    return error;
}

} // namespace

void standIn(cl_event last, cl_event launch) noexcept {
    driver.clRetainEvent(last);
    guarded([&] {
        auto state = std::make_shared<StandIn>();
        state->launch = launch;
        known<StandIn>().set(last, std::move(state));
        ++standIns;
        driver.clRetainEvent(launch);
    });
}

void hookEvents(cl_icd_dispatch& calls) {
    calls.clRetainEvent = retainEvent;
    calls.clReleaseEvent = releaseEvent;
    calls.clGetEventInfo = getEventInfo;
    calls.clGetEventProfilingInfo = getEventTime;
    calls.clSetEventCallback = setEventCallback;
    calls.clWaitForEvents = waitForEvents;
}

} // namespace clwb::capturing
