#include "core/opencl/event.h"

namespace clwb {

void Event::wait(std::string_view subject) const {
    check(handle.wait(), "clWaitForEvents", subject);
    if (const auto status = infoOf<cl_int>(handle, CL_EVENT_COMMAND_EXECUTION_STATUS); status < 0)
        check(status, "the command", subject);
}

std::optional<EventTimes> Event::times() const {
    std::array<std::int64_t, 4> times{};
    for (cl_uint i = 0; i < times.size(); ++i) {
        cl_ulong time = 0;
        if (handle.getProfilingInfo(CL_PROFILING_COMMAND_QUEUED + i, &time) != CL_SUCCESS)
            return std::nullopt;
        times[i] = static_cast<std::int64_t>(time);
    }
    // rusticl 22.3 answers 0, 1, 2 and 3 for every command.
    if (times[2] <= 2 || times[3] < times[2])
        return std::nullopt;
    return EventTimes{times[0], times[1], times[2], times[3]};
}

} // namespace clwb
