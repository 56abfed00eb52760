#pragma once

#include "core/client/client.h"
#include "ui/model/mailbox.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace clwb::ui {

/// The thread that talks to a runner, so that the window's thread never waits for a driver. Call it from the window's.
class RunnerThread : public Mailbox {
public:
    /// A request supersedes the earlier one of its lane, whose answer is then dropped.
    enum class Lane { Devices, Check, Run, Timing, Code, Page, Search, View, Export };

    explicit RunnerThread(std::unique_ptr<Transport> transport);
    ~RunnerThread() override;

    /// Calls `work(client, options)` on the thread, then `done(its result)` and `progress` on the window's.
    template <class Work, class Done>
    void submit(Lane lane, Work work, Done done, ProgressSink progress = {}) {
        enqueue(lane, std::move(progress),
                [work = std::move(work), done = std::move(done)](Client& client, const CallOptions& options) {
                    return std::function<void()>(
                        [done, result = work(client, options)]() mutable { done(std::move(result)); });
                });
    }

    /// Ends the lane's request early, and whatever it is waiting behind. Its answer still comes.
    void stop(Lane lane);
    /// Ends every request and drops every answer, so that this can be deleted later.
    void dismiss();
    /// Whether a request waits behind the one under way. Any thread may ask.
    bool isAwaited();
    /// Drops the lane's answer.
    void forget(Lane lane);

private:
    using Work = std::function<std::function<void()>(Client&, const CallOptions&)>;
    struct Task {
        Lane lane = Lane::Check;
        std::uint64_t number = 0;
        Work work;
        ProgressSink progress;
        std::stop_source stop;
    };

    void enqueue(Lane lane, ProgressSink progress, Work work);
    void deliver(const Task& task, std::function<void()> call);
    void loop(std::unique_ptr<Transport> transport);

    std::map<Lane, std::uint64_t> m_latest; ///< used on the window's thread only
    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<Task> m_tasks; ///< the first may be under way
    bool m_isBusy = false;
    bool m_isQuitting = false;
    std::thread m_thread;
};

} // namespace clwb::ui
