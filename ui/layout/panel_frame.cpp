#include "ui/layout/panel_frame.h"

#include "ui/layout/tab_order.h"
#include "ui/style/widgets.h"

#include <QGuiApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>

namespace clwb::ui {

class PanelFrame::Window : public QWidget {
public:
    explicit Window(PanelFrame& frame) : QWidget(&frame, Qt::Window), m_frame(frame) {
        setObjectName("panelWindow");
        setWindowTitle(frame.title() + " – clworkbench");
        for (const QWidget* above = &frame; above; above = above->parentWidget())
            if (const auto* main = qobject_cast<const QMainWindow*>(above))
                addActions(main->menuBar()->actions()); // so that the menus' keys work here too
    }

protected:
    void closeEvent(QCloseEvent*) override { emit m_frame.windowAboutToClose(); }
    bool focusNextPrevChild(bool forward) override { return moveFocus(*this, forward); }

private:
    PanelFrame& m_frame;
};

PanelFrame::PanelFrame(const QString& id, const QString& title, QWidget* content)
    : m_id(id), m_title(title), m_content(content) {
    makeColumn(this, false)->addWidget(content);
}

QWidget* PanelFrame::content() const {
    auto* lazy = dynamic_cast<LazyPanel*>(m_content);
    return lazy ? lazy->panel() : m_content;
}

void PanelFrame::moveToWindow(const QByteArray& geometry) {
    if (m_window)
        return;
    m_window = new Window(*this);
    makeColumn(m_window, false)->addWidget(m_content);
    if (!m_window->restoreGeometry(geometry)) {
        m_window->resize(size().expandedTo({720, 480}));
        for (const QScreen* other : QGuiApplication::screens())
            if (other != screen())
                m_window->move(other->availableGeometry().center() - m_window->rect().center());
    }
    m_window->show();
}

void PanelFrame::moveBack() {
    if (!m_window)
        return;
    layout()->addWidget(m_content);
    m_window->hide();
    std::exchange(m_window, nullptr)->deleteLater();
}

PanelFrame* PanelFrame::around(const QWidget* widget) {
    for (QWidget* above = widget ? widget->parentWidget() : nullptr; above; above = above->parentWidget())
        if (auto* frame = qobject_cast<PanelFrame*>(above))
            return frame;
    return nullptr;
}

} // namespace clwb::ui
