#include "ui/model/mailbox.h"

#include <QCoreApplication>

namespace clwb::ui {

void Mailbox::post(std::function<void()> call) {
    {
        const std::scoped_lock lock(m_mutex);
        m_calls.push_back(std::move(call));
    }
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
}

// One call for each event, since a call may open a dialog or delete this.
void Mailbox::customEvent(QEvent*) {
    std::function<void()> call;
    {
        const std::scoped_lock lock(m_mutex);
        call = std::move(m_calls.front());
        m_calls.pop_front();
    }
    call();
}

} // namespace clwb::ui
