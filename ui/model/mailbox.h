#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <mutex>

namespace clwb::ui {

/// Takes calls from any thread, and makes them in order on its own. Unlike a queued invokeMethod, it also destroys them
/// there, and hands them over under a lock that TSan can see.
class Mailbox : public QObject {
public:
    void post(std::function<void()> call);

protected:
    void customEvent(QEvent* event) override;

private:
    std::mutex m_mutex;
    std::deque<std::function<void()>> m_calls;
};

} // namespace clwb::ui
