#include "ui/model/runner_thread.h"

#include <QTimer>

namespace clwb::ui {

RunnerThread::RunnerThread(std::unique_ptr<Transport> transport)
    : m_thread(&RunnerThread::loop, this, std::move(transport)) {}

RunnerThread::~RunnerThread() {
    {
        const std::scoped_lock lock(m_mutex);
        m_isQuitting = true;
        for (const Task& task : m_tasks)
            task.stop.request_stop();
    }
    m_wake.notify_one();
    m_thread.join();
}

void RunnerThread::enqueue(Lane lane, ProgressSink progress, Work work) {
    forget(lane);
    {
        const std::scoped_lock lock(m_mutex);
        m_tasks.push_back({lane, m_latest[lane], std::move(work), std::move(progress)});
    }
    m_wake.notify_one();
}

void RunnerThread::forget(Lane lane) {
    ++m_latest[lane];
    const std::scoped_lock lock(m_mutex);
    const auto waiting = m_tasks.begin() + (m_isBusy ? 1 : 0);
    m_tasks.erase(std::remove_if(waiting, m_tasks.end(), [lane](const Task& task) { return task.lane == lane; }),
                  m_tasks.end());
}

void RunnerThread::stop(Lane lane) {
    const std::scoped_lock lock(m_mutex);
    for (auto task = std::ranges::find(m_tasks.rbegin(), m_tasks.rend(), lane, &Task::lane); task != m_tasks.rend();
         ++task)
        task->stop.request_stop();
}

void RunnerThread::stopAfter(Lane lane, std::chrono::milliseconds grace) {
    const std::scoped_lock lock(m_mutex);
    if (m_isBusy && m_tasks.front().lane == lane)
        QTimer::singleShot(grace, this, [source = m_tasks.front().stop]() mutable { source.request_stop(); });
}

bool RunnerThread::hasWaitingRequest() {
    const std::scoped_lock lock(m_mutex);
    return m_tasks.size() > 1;
}

void RunnerThread::dismiss() {
    for (auto& latest : m_latest)
        ++latest.second;
    const std::scoped_lock lock(m_mutex);
    for (const Task& task : m_tasks)
        task.stop.request_stop();
}

void RunnerThread::post(std::function<void()> call) {
    // The call waits until invokeMethod has returned, so Qt always destroys it on the window's thread. ThreadSanitizer
    // also needs this lock to see the hand-over, since Qt's own locks are not instrumented.
    static std::mutex handOver;
    const std::scoped_lock posting(handOver);
    QMetaObject::invokeMethod(
        this,
        [call = std::move(call)] {
            { const std::scoped_lock posted(handOver); }
            call();
        },
        Qt::QueuedConnection);
}

void RunnerThread::deliver(const Task& task, std::function<void()> call) {
    post([this, lane = task.lane, number = task.number, call = std::move(call)] {
        if (m_latest[lane] == number)
            call();
    });
}

void RunnerThread::loop(std::unique_ptr<Transport> transport) {
    Client client(std::move(transport));
    std::unique_lock lock(m_mutex);
    for (;;) {
        m_wake.wait(lock, [this] { return m_isQuitting || !m_tasks.empty(); });
        if (m_isQuitting)
            return;
        const Task task = m_tasks.front();
        m_isBusy = true;
        lock.unlock();

        CallOptions options{.stop = task.stop.get_token()};
        if (task.progress)
            options.progress = [&](const Progress& progress) {
                deliver(task, [sink = task.progress, progress] { sink(progress); });
            };
        std::function<void()> answer = task.work(client, options);

        lock.lock();
        m_tasks.pop_front();
        m_isBusy = false;
        deliver(task, std::move(answer));
    }
}

} // namespace clwb::ui
