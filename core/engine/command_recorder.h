#pragma once

#include "core/opencl/queue.h"
#include "core/report/report.h"
#include "core/report/statistics.h"

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>

namespace clwb {

/// Indices of recorded commands.
using Waits = std::vector<std::size_t>;

/// Issues the commands of one pass and keeps their times. A long loop's commands are summed up as they end, so its
/// memory does not grow with them.
class CommandRecorder {
public:
    explicit CommandRecorder(const std::vector<Queue>& queues);

    /// Makes `call` on the command's queue with the events of its waits. Returns the command's index.
    std::size_t enqueue(Command command, const std::function<Event(const Queue&, const Events&)>& call);
    /// Waits for the command's waits, then does `work` on this thread.
    std::size_t onHost(Command command, const std::function<void()>& work);

    const Queue& queueOf(const Command& command) const { return m_queues[*command.queue]; }
    /// Whether the commands from now on are listed one by one, or else summed up by step and kind.
    void setListing(bool isListing) { m_isListing = isListing; }
    void wait(std::size_t command) const;
    /// How many commands have been issued, and how many of the first of those are settled.
    std::size_t size() const { return m_settled + m_pending.size(); }
    std::size_t settled() const { return m_settled; }
    /// Waits for the oldest commands that are not settled, as many as end in a moment, and takes their times.
    void settleSome();
    /// The same without waiting, for the oldest that have ended.
    void settleEnded();

    /// Waits for all commands and gives their times, on the host's clock. Sets each queue's clock error. Call it last.
    std::vector<Command> collect(std::vector<QueueReport>& queues);

private:
    using Stamp = std::shared_ptr<std::atomic<std::int64_t>>;

    struct Entry {
        Command command;
        bool isListed = true;
        std::optional<Event> event;
        Stamp endedAt;         ///< set by a callback, where there is no profiling
        Stamp previousEndedAt; ///< that of the command before it on an in-order queue
        std::optional<EventTimes> times;
    };

    /// The passes of one step that are not listed.
    struct Sum {
        std::size_t entry = 0; ///< in m_listed
        FairSample durations;
    };

    void settleOldest();
    void settle(Entry& entry);
    void addToSum(const Entry& entry);
    void takeWallTime(Entry& entry) const;

    const std::vector<Queue>& m_queues;
    std::int64_t m_originNs;
    bool m_isListing = true;
    std::deque<Entry> m_pending;
    std::size_t m_settled = 0;
    std::size_t m_batch = 1; ///< how many commands settleSome() waits for at once
    std::vector<Entry> m_listed;
    std::map<std::size_t, std::size_t> m_listedIndices; ///< by the index that enqueue() or onHost() gave
    std::map<std::pair<std::size_t, CommandKind>, Sum> m_sums;
    std::vector<bool> m_isInOrder; ///< for each queue, as is the next
    std::vector<Stamp> m_lastEndedAt;
};

/// The host's steady clock.
std::int64_t nowNs();

} // namespace clwb
