#pragma once

#include "core/opencl/queue.h"
#include "core/report/report.h"

#include <atomic>
#include <functional>
#include <memory>

namespace clwb {

/// Indices of recorded commands.
using Waits = std::vector<std::size_t>;

/// Issues the commands of one pass and keeps their times.
class CommandRecorder {
public:
    explicit CommandRecorder(const std::vector<Queue>& queues);

    /// Makes `call` on the command's queue with the events of its waits, and flushes. Returns the command's index.
    std::size_t enqueue(Command command, const std::function<Event(const Queue&, const Events&)>& call);
    /// Waits for the command's waits, then does `work` on this thread.
    std::size_t onHost(Command command, const std::function<void()>& work);

    const Queue& queueOf(const Command& command) const { return m_queues[*command.queue]; }
    std::size_t size() const { return m_entries.size(); }
    void wait(std::size_t command) const;

    /// Waits for all commands and gives their times, on the host's clock. Sets each queue's clock error.
    std::vector<Command> collect(std::vector<QueueReport>& queues) const;

private:
    struct Entry {
        Command command;
        std::optional<Event> event;
        std::shared_ptr<std::atomic<std::int64_t>> endedAt; ///< set by a callback, where there is no profiling
    };

    void addWallTimes(std::vector<Command>& commands, const std::vector<QueueReport>& queues) const;

    const std::vector<Queue>& m_queues;
    std::int64_t m_originNs;
    std::vector<Entry> m_entries;
};

/// The host's steady clock.
std::int64_t nowNs();

} // namespace clwb
