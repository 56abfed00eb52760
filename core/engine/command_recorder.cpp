#include "core/engine/command_recorder.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>
#include <utility>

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

CommandRecorder::CommandRecorder(const std::vector<Queue>& queues)
    : m_queues(queues), m_originNs(nowNs()), m_lastEndedAt(queues.size()) {
    for (const Queue& queue : queues)
        m_isInOrder.push_back(
            (queue.handle().getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0);
}

std::size_t CommandRecorder::enqueue(Command command, const std::function<Event(const Queue&, const Events&)>& call) {
    const std::size_t own = *command.queue;
    Events events;
    for (const std::size_t wait : command.waits) {
        if (wait < m_settled)
            continue;
        const Entry& earlier = m_pending[wait - m_settled];
        // A long loop is spared the waits that its queue's order implies.
        if (earlier.event && (m_isListing || !m_isInOrder[own] || earlier.command.queue != own))
            events.push_back(*earlier.event);
    }
    const Queue& queue = m_queues[own];
    command.callStartNs = nowNs() - m_originNs;
    Event event = call(queue, events);
    command.callEndNs = nowNs() - m_originNs;
    command.clock = queue.isTimed() ? Clock::Device : Clock::Wall;
    Entry& entry = m_pending.emplace_back(Entry{std::move(command), m_isListing, std::move(event)});
    if (!queue.isTimed())
        entry.endedAt = stampWhenEnded(*entry.event);
    if (m_isInOrder[own])
        entry.previousEndedAt = std::exchange(m_lastEndedAt[own], entry.endedAt);
    if (m_isListing || m_queues.size() > 1 || size() % m_batch == 0)
        queue.flush(); // another queue may be about to wait on it
    return size() - 1;
}

std::size_t CommandRecorder::onHost(Command command, const std::function<void()>& work) {
    for (const std::size_t earlier : command.waits)
        wait(earlier);
    command.queue.reset();
    command.clock = Clock::Wall;
    command.startNs = command.callStartNs = nowNs() - m_originNs;
    work();
    command.endNs = command.callEndNs = nowNs() - m_originNs;
    m_pending.push_back({std::move(command), m_isListing});
    return size() - 1;
}

void CommandRecorder::wait(std::size_t command) const {
    if (command < m_settled)
        return;
    if (const Entry& entry = m_pending[command - m_settled]; entry.event)
        entry.event->wait(entry.command.label);
}

void CommandRecorder::settleSome() {
    // To sleep until each short command has ended would slow it down, and to wait for many long ones hides progress.
    constexpr std::int64_t momentNs = 10'000'000;
    constexpr std::size_t largestBatch = 256;
    const std::size_t count = std::min(m_batch, m_pending.size());
    const std::int64_t start = nowNs();
    if (const auto& last = m_pending[count - 1].event)
        last->handle.wait(); // a failure is told below, for the first command that has it
    for (std::size_t i = 0; i < count; ++i)
        settleOldest();
    m_batch = nowNs() - start < momentNs ? std::min(2 * m_batch, largestBatch) : std::max<std::size_t>(1, m_batch / 4);
}

void CommandRecorder::settleEnded() {
    const auto hasEnded = [](const Entry& entry) {
        return !entry.event || entry.event->handle.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE;
    };
    while (!m_pending.empty() && hasEnded(m_pending.front()))
        settleOldest();
}

void CommandRecorder::settleOldest() {
    wait(m_settled);
    settle(m_pending.front());
    m_pending.pop_front();
    ++m_settled;
}

void CommandRecorder::settle(Entry& entry) {
    std::vector<std::size_t> waits;
    for (const std::size_t earlier : entry.command.waits)
        if (const auto listed = m_listedIndices.find(earlier); entry.isListed && listed != m_listedIndices.end())
            waits.push_back(listed->second);
    entry.command.waits = std::move(waits);
    if (entry.command.clock == Clock::Device)
        entry.times = entry.event->times();
    else if (entry.endedAt)
        takeWallTime(entry);
    entry.event.reset();
    if (!entry.isListed)
        return addToSum(entry);
    m_listedIndices[m_settled] = m_listed.size();
    m_listed.push_back(std::move(entry));
}

void CommandRecorder::addToSum(const Entry& entry) {
    const Command& pass = entry.command;
    const auto [found, isFirst] = m_sums.try_emplace({*pass.step, pass.kind}, Sum{m_listed.size()});
    if (isFirst)
        m_listed.push_back(entry);
    Entry& sum = m_listed[found->second.entry];
    Command& all = sum.command;
    ++all.laterPasses;
    if (entry.times && sum.times)
        sum.times->endNs = std::max(sum.times->endNs, entry.times->endNs);
    all.endNs = std::max(all.endNs, pass.endNs);
    all.wallEndNs = std::max(all.wallEndNs, pass.wallEndNs);
    all.wallNs.reset();
    if (const auto duration = entry.times ? entry.times->endNs - entry.times->startNs : pass.durationNs()) {
        all.busyNs = all.busyNs.value_or(0) + *duration;
        found->second.durations.add(*duration);
    }
}

/// Without profiling, a command's time runs from when it could have started until the driver told of its end.
void CommandRecorder::takeWallTime(Entry& entry) const {
    constexpr std::int64_t callbackPatienceNs = 100'000'000;
    for (const std::int64_t deadline = nowNs() + callbackPatienceNs; *entry.endedAt == 0 && nowNs() < deadline;)
        std::this_thread::yield();
    if (*entry.endedAt == 0)
        return;
    Command& command = entry.command;
    std::int64_t ready = command.callStartNs;
    if (entry.previousEndedAt)
        ready = std::max(ready, *entry.previousEndedAt - m_originNs);
    for (const std::size_t index : command.waits) {
        const Command& earlier = m_listed[index].command;
        const std::optional<EventTimes>& times = m_listed[index].times;
        ready = std::max(ready,
                         times ? earlier.callStartNs + times->endNs - times->queuedNs : earlier.endedNs().value_or(0));
    }
    command.wallEndNs = std::max(*entry.endedAt - m_originNs, ready);
    command.wallNs = *command.wallEndNs - ready;
    *entry.endedAt =
        *command.wallEndNs + m_originNs; // callbacks may come out of order, and the next command starts here
}

std::vector<Command> CommandRecorder::collect(std::vector<QueueReport>& queues) {
    while (!m_pending.empty())
        settleSome();
    for (const auto& [key, sum] : m_sums)
        m_listed[sum.entry].command.samplesNs = sum.durations.values();
    std::map<std::size_t, ClockOffset> offsets;
    for (const Entry& entry : m_listed)
        if (entry.times)
            offsets[queues[*entry.command.queue].device].narrow(entry.command, entry.times->queuedNs);
    std::vector<Command> commands;
    for (Entry& entry : m_listed) {
        Command& command = commands.emplace_back(std::move(entry.command));
        if (!entry.times)
            continue;
        QueueReport& queue = queues[*command.queue];
        const ClockOffset& offset = offsets[queue.device];
        queue.clockErrorNs = offset.error();
        command.queuedNs = entry.times->queuedNs + offset.best();
        command.submitNs = entry.times->submitNs + offset.best();
        command.startNs = entry.times->startNs + offset.best();
        command.endNs = entry.times->endNs + offset.best();
    }
    return commands;
}

} // namespace clwb
