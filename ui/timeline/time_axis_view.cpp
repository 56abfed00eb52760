#include "ui/timeline/time_axis_view.h"

#include "core/base/wording.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QPainter>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace clwb::ui {

TimeAxisView::TimeAxisView(const char* name, const QString& accessibleName) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setAccessibleDescription(tr("Plus and minus zoom, Left and Right pan, and Home shows everything."));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
}

void TimeAxisView::showRange(std::int64_t fromNs, std::int64_t toNs) {
    m_shownNs = std::max(100.0, static_cast<double>(toNs - fromNs) * 1.06);
    m_fromNs = static_cast<double>(fromNs) - m_shownNs * 0.02;
    update();
}

void TimeAxisView::centerOn(std::int64_t timeNs) {
    m_fromNs = static_cast<double>(timeNs) - m_shownNs / 2;
    update();
}

double TimeAxisView::nsPerPixel() const {
    return m_shownNs / std::max(1, width() - m_gutter);
}

double TimeAxisView::xOf(std::int64_t timeNs) const {
    return std::clamp(m_gutter + (static_cast<double>(timeNs) - m_fromNs) / nsPerPixel(), -1e4, 1e5);
}

void TimeAxisView::paintAxis(QPainter& painter, double bottom) const {
    const double least = nsPerPixel() * 95, decade = std::pow(10, std::floor(std::log10(least)));
    const double step = std::max(1.0, decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10));
    const double first = std::max(0.0, std::ceil(m_fromNs / step) * step);
    for (double time = first; time < m_fromNs + m_shownNs; time += step) {
        const double x = xOf(std::llround(time));
        painter.setPen(tint(colors().muted, 0.18));
        painter.drawLine(QLineF(x, 4, x, bottom));
        painter.setPen(colors().muted);
        // Far from zero, all ticks would round to the same text, so they are labelled relative to the first.
        const QString label =
            time == first || first < 20 * step ? qt(durationText(time)) : "+" + qt(durationText(time - first));
        if (x + 4 + fontMetrics().horizontalAdvance(label) <= width())
            painter.drawText(QPointF(x + 4, axisHeight - 7), label);
    }
}

void TimeAxisView::paintLaneTitle(QPainter& painter, double top, double bottom, const QString& title,
                                  const QString& note) const {
    const double line = top + lanePadding + fontMetrics().ascent() + 2;
    painter.setPen(colors().border);
    painter.drawLine(QLineF(0, bottom, width(), bottom));
    painter.setPen(colors().text);
    painter.drawText(QPointF(10, line), title);
    painter.setPen(colors().muted);
    painter.drawText(QPointF(10, line + fontMetrics().lineSpacing()),
                     fontMetrics().elidedText(note, Qt::ElideRight, m_gutter - 14));
}

void TimeAxisView::paintCommand(QPainter& painter, const QRectF& box, const QColor& color, const QString& text) const {
    const QRectF room = box.intersected(QRectF(m_gutter, 0, width(), height())).adjusted(4, 0, -2, 0);
    painter.setPen(color);
    painter.setBrush(tint(color, 0.45));
    painter.drawRect(box);
    painter.setPen(colors().text);
    if (room.width() > 24)
        painter.drawText(room, Qt::AlignVCenter,
                         fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(room.width())));
}

bool TimeAxisView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTip(tipAt(help->pos())), this);
    return true;
}

void TimeAxisView::zoom(double factor, double aboutX) {
    const double pixels = aboutX - m_gutter, fixedNs = m_fromNs + pixels * nsPerPixel();
    m_shownNs = std::clamp(m_shownNs / factor, 100.0, 1e13);
    m_fromNs = fixedNs - pixels * nsPerPixel();
    moved();
    update();
}

void TimeAxisView::pan(double pixels) {
    m_fromNs += pixels * nsPerPixel();
    moved();
    update();
}

void TimeAxisView::wheelEvent(QWheelEvent* event) {
    pan(-event->angleDelta().x() / 2.0);
    zoom(std::pow(1.3, event->angleDelta().y() / 120.0), event->position().x());
}

void TimeAxisView::mousePressEvent(QMouseEvent* event) {
    m_dragX = event->position().x();
}

void TimeAxisView::mouseMoveEvent(QMouseEvent* event) {
    pan(std::exchange(m_dragX, event->position().x()) - event->position().x());
}

void TimeAxisView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 0.5 : 2, (m_gutter + width()) / 2.0);
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        pan((width() - m_gutter) * (key == Qt::Key_Left ? -0.1 : 0.1));
    else if (key == Qt::Key_Home)
        fitAll();
    else
        QWidget::keyPressEvent(event);
}

} // namespace clwb::ui
