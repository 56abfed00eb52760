#pragma once

#include "app/layer/driver.h"

#include <deque>

namespace clwb::capturing {

/// A command whose end has not been seen. The queue releases its events.
struct PendingCommand {
    LogEntry* entry = nullptr; ///< null if the command is only the layer's own
    cl_event event = nullptr;
    cl_event last = nullptr;             ///< of the layer's own commands after it, if there are any
    std::shared_ptr<void> memoryInUse{}; ///< by those commands
};

/// Times are collected during the application's own calls. A thread of the layer's could outlive the driver, and
/// events' callbacks are slow on some drivers.
class KnownQueue {
public:
    KnownQueue(cl_command_queue handle, bool hidesProfiling, std::vector<cl_queue_properties> givenProperties);

    /// Null if the queue is not valid.
    static std::shared_ptr<KnownQueue> of(cl_command_queue handle) noexcept;

    NoteId note() const { return m_note; }
    /// Whether the layer switched profiling on, which the application must not see.
    bool hidesProfiling() const { return m_hidesProfiling; }
    const std::vector<cl_queue_properties>& givenProperties() const { return m_givenProperties; }

    void watch(PendingCommand command) noexcept;
    /// Writes the times of the oldest commands, as far as they have ended.
    void collect() noexcept;
    /// Call it before a call that waits for all of the queue's commands. It waits for them one by one, so that the
    /// log tells in which of them the application hangs or crashes.
    void follow() noexcept;
    std::size_t pendingCount();
    bool isInOrder() const { return m_isInOrder; }

private:
    /// Takes the oldest command, if more than `spared` are pending.
    std::optional<PendingCommand> take(std::size_t spared);

    NoteId m_note = UINT32_MAX; ///< stays so if the log could not take it, and the queue's commands are then not listed
    bool m_isInOrder = true;
    bool m_hidesProfiling = false;
    std::vector<cl_queue_properties> m_givenProperties;
    std::mutex m_mutex;
    std::deque<PendingCommand> m_pending;
};

/// Calls `enqueue` with a place for an event, and lets the queue watch that. `error` is where the call leaves its code.
template <class Enqueue>
void enqueueWatched(KnownQueue& queue, LogEntry& entry, cl_event* wanted, const cl_int& error, const Enqueue& enqueue) {
    cl_event event = nullptr;
    Log::publish(entry, EntryState::Unfinished);
    enqueue(&event);
    if (error != CL_SUCCESS || !event) {
        entry.error = error;
        Log::publish(entry, EntryState::Refused);
        return;
    }
    if (wanted) {
        driver.clRetainEvent(event);
        *wanted = event;
    }
    queue.watch({&entry, event});
}

void hookQueues(cl_icd_dispatch& calls);

} // namespace clwb::capturing
