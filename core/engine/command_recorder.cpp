#include "core/engine/command_recorder.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

namespace clwb {
namespace {

using Stamp = std::shared_ptr<std::atomic<std::int64_t>>;

void CL_CALLBACK stampEnd(cl_event, cl_int, void* stamp) {
    const std::unique_ptr<Stamp> owned(static_cast<Stamp*>(stamp));
    **owned = nowNs();
}

Stamp stampWhenEnded(const Event& event) {
    const auto stamp = std::make_shared<std::atomic<std::int64_t>>(0);
    auto* forCallback = new Stamp(stamp); // the driver may call back after the recorder is gone
    if (clSetEventCallback(event.handle(), CL_COMPLETE, stampEnd, forCallback) == CL_SUCCESS)
        return stamp;
    delete forCallback;
    return nullptr;
}

/// What to add to a device's clock to get the host's. A command is stamped "queued" during the call that enqueues it,
/// so each command bounds the offset from both sides. This works on drivers without clGetDeviceAndHostTimer too.
struct ClockOffset {
    std::int64_t least = INT64_MIN;
    std::int64_t most = INT64_MAX;

    void narrow(const Command& command, std::int64_t queuedNs) {
        least = std::max(least, command.callStartNs - queuedNs);
        most = std::min(most, command.callEndNs - queuedNs);
    }
    std::int64_t best() const { return least + (most - least) / 2; }
    std::optional<std::int64_t> error() const {
        constexpr std::int64_t toleratedContradictionNs = 50'000; // coarse timers, and drift
        return least - most > toleratedContradictionNs ? std::nullopt : std::optional(std::abs(most - least) / 2);
    }
};

} // namespace

std::int64_t nowNs() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

CommandRecorder::CommandRecorder(const std::vector<Queue>& queues) : m_queues(queues), m_originNs(nowNs()) {}

std::size_t CommandRecorder::enqueue(Command command, const std::function<Event(const Queue&, const Events&)>& call) {
    Events events;
    for (const std::size_t wait : command.waits)
        if (const auto& event = m_entries[wait].event)
            events.push_back(*event);
    const Queue& queue = m_queues[*command.queue];
    command.callStartNs = nowNs() - m_originNs;
    const Event event = call(queue, events);
    command.callEndNs = nowNs() - m_originNs;
    command.clock = queue.isTimed() ? Clock::Device : Clock::Wall;
    m_entries.push_back({std::move(command), event, queue.isTimed() ? nullptr : stampWhenEnded(event)});
    queue.flush(); // another queue may be about to wait on it
    return m_entries.size() - 1;
}

std::size_t CommandRecorder::onHost(Command command, const std::function<void()>& work) {
    for (const std::size_t earlier : command.waits)
        wait(earlier);
    command.queue.reset();
    command.clock = Clock::Wall;
    command.startNs = command.callStartNs = nowNs() - m_originNs;
    work();
    command.endNs = command.callEndNs = nowNs() - m_originNs;
    m_entries.push_back({std::move(command)});
    return m_entries.size() - 1;
}

void CommandRecorder::wait(std::size_t command) const {
    if (const Entry& entry = m_entries[command]; entry.event)
        entry.event->wait(entry.command.label);
}

std::vector<Command> CommandRecorder::collect(std::vector<QueueReport>& queues) const {
    std::vector<Command> commands;
    std::vector<std::optional<EventTimes>> times;
    std::map<std::size_t, ClockOffset> offsets;
    for (const Entry& entry : m_entries) {
        wait(commands.size());
        const Command& command = commands.emplace_back(entry.command);
        times.push_back(command.clock == Clock::Device ? entry.event->times() : std::nullopt);
        if (times.back())
            offsets[queues[*command.queue].device].narrow(command, times.back()->queuedNs);
    }
    for (std::size_t i = 0; i < commands.size(); ++i) {
        if (!times[i])
            continue;
        Command& command = commands[i];
        QueueReport& queue = queues[*command.queue];
        const ClockOffset& offset = offsets[queue.device];
        queue.clockErrorNs = offset.error();
        command.queuedNs = times[i]->queuedNs + offset.best();
        command.submitNs = times[i]->submitNs + offset.best();
        command.startNs = times[i]->startNs + offset.best();
        command.endNs = times[i]->endNs + offset.best();
    }
    addWallTimes(commands, queues);
    return commands;
}

/// Without profiling, a command's time runs from when it could have started until the driver told of its end.
void CommandRecorder::addWallTimes(std::vector<Command>& commands, const std::vector<QueueReport>& queues) const {
    constexpr std::int64_t callbackPatienceNs = 100'000'000;
    const std::int64_t deadline = nowNs() + callbackPatienceNs;
    std::vector<std::int64_t> queueFreeAt(queues.size());
    for (std::size_t i = 0; i < commands.size(); ++i) {
        const Stamp& stamp = m_entries[i].endedAt;
        while (stamp && *stamp == 0 && nowNs() < deadline)
            std::this_thread::yield();
        if (!stamp || *stamp == 0)
            continue;
        Command& command = commands[i];
        std::int64_t ready = std::max(command.callStartNs, queueFreeAt[*command.queue]);
        for (const std::size_t earlier : command.waits)
            ready = std::max(ready, commands[earlier].endNs.value_or(commands[earlier].wallEndNs.value_or(0)));
        command.wallEndNs = std::max(*stamp - m_originNs, ready);
        command.wallNs = *command.wallEndNs - ready;
        if (!queues[*command.queue].outOfOrder)
            queueFreeAt[*command.queue] = *command.wallEndNs;
    }
}

} // namespace clwb
