#pragma once

#include "core/client/client.h"
#include "core/client/unexpected_failure.h"

#include <QObject>

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace clwb::ui {

/// A request's result that tells of a failure, as far as its type can: a page of values, for one, is just absent.
template <class Result>
Result resultOfFailure(const Failure& failure) {
    Result result{};
    if constexpr (requires { result.status; })
        result.status = failure.status;
    if constexpr (requires { result.diagnostics; })
        result.diagnostics = {failure.diagnostic};
    else if constexpr (requires { result.second.push_back(failure.diagnostic); })
        result.second.push_back(failure.diagnostic);
    else if constexpr (requires { result.problem; })
        result.problem = failure.what();
    else if constexpr (std::is_assignable_v<Result&, Diagnostic>)
        result = failure.diagnostic;
    return result;
}

/// The thread that talks to a runner, so that the window's thread never waits for a driver. Call its functions
/// from the window's thread, unless they say otherwise.
class RunnerThread : public QObject {
public:
    /// A request supersedes the earlier one of its lane, whose answer is then dropped.
    enum class Lane {
        Devices,
        Check,
        Run,
        Timing,
        Code,
        Page,
        Search,
        View,
        Readout,
        Grid,
        Export,
        Debug,
        Profile,
        Macros
    };

    /// `transport` may be null if no work will use its client.
    explicit RunnerThread(std::unique_ptr<Transport> transport);
    ~RunnerThread() override;

    /// Calls `work(client, options)` on the runner's thread. `progress`, and at the end `done` with the result of
    /// `work`, are called on the window's thread. If `work` throws, `done` gets resultOfFailure().
    template <class Work, class Done>
    void submit(Lane lane, Work work, Done done, ProgressSink progress = {}) {
        enqueue(lane, std::move(progress),
                [work = std::move(work), done = std::move(done)](Client& client, const CallOptions& options) {
                    decltype(work(client, options)) result{};
                    try {
                        result = work(client, options);
                    } catch (...) {
                        result = resultOfFailure<decltype(result)>(currentFailure());
                    }
                    return std::function<void()>(
                        [done, result = std::move(result)]() mutable { done(std::move(result)); });
                });
    }

    /// Makes a call on the window's thread, later. Any thread may use this.
    void post(std::function<void()> call);

    /// Cancels the lane's request, and the requests ahead of it in the queue. Their answers still come.
    void stop(Lane lane);
    /// Cancels the lane's request that is under way now, if it has not ended by itself after `grace`.
    void stopAfter(Lane lane, std::chrono::milliseconds grace);
    /// Cancels every request and drops every answer, so that this object can be deleted later.
    void dismiss();
    /// Whether a request waits behind the one under way. Any thread may ask.
    bool hasWaitingRequest();
    /// Drops the answer to the lane's request, and the request too if it has not started.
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

    std::map<Lane, std::uint64_t> m_latest; ///< each lane's latest request number; used on the window's thread only
    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<Task> m_tasks; ///< the first is under way while m_isBusy
    bool m_isBusy = false;
    bool m_isQuitting = false;
    std::thread m_thread;
};

} // namespace clwb::ui
