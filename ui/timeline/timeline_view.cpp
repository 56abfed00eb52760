#include "ui/timeline/timeline_view.h"

#include "core/base/wording.h"
#include "core/report/verdict.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace clwb::ui {
namespace {

constexpr int axisHeight = 22;
constexpr int lanePadding = 5;
constexpr int leastRowHeight = 18;

QColor colorOf(const Command& command) {
    return colors().series[command.kind == CommandKind::Launch ? 1 : command.queue ? 0 : 5];
}

/// A lane's height in rows, which is enough for its title of one or two lines.
std::size_t heightOf(const Lane& lane) {
    return std::max<std::size_t>(lane.rows, lane.clock.empty() ? 1 : 2);
}

} // namespace

TimelineView::TimelineView() {
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(tr("Plus and minus zoom, Left and Right pan, and Home shows everything."));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
}

void TimelineView::setReport(Report report) {
    m_report = std::move(report);
    m_timeline = timelineOf(m_report);
    std::size_t rows = 0;
    m_gutter = 0;
    for (const Lane& lane : m_timeline.lanes) {
        rows += heightOf(lane);
        m_gutter = std::max({m_gutter, fontMetrics().horizontalAdvance(qt(lane.title)) + 20,
                             fontMetrics().horizontalAdvance(qt(lane.clock)) + 20});
    }
    setMinimumHeight(axisHeight + static_cast<int>(rows * leastRowHeight + m_timeline.lanes.size() * 2 * lanePadding));
    fit(std::ranges::count_if(m_report.commands, [](const Command& command) { return command.step.has_value(); }) > 1);
}

void TimelineView::fit(bool stepsOnly) {
    std::int64_t from = INT64_MAX, to = INT64_MIN;
    for (const Span& span : m_timeline.spans) {
        if (!stepsOnly || m_report.commands[span.command].step) {
            from = std::min(from, span.queuedNs);
            to = std::max(to, span.endNs);
        }
    }
    if (from > to)
        return update();
    m_shownNs = std::max(100.0, static_cast<double>(to - from) * 1.06);
    m_fromNs = static_cast<double>(from) - m_shownNs * 0.02;
    update();
}

double TimelineView::nsPerPixel() const {
    return m_shownNs / std::max(1, width() - m_gutter);
}

double TimelineView::xOf(std::int64_t timeNs) const {
    return std::clamp(m_gutter + (static_cast<double>(timeNs) - m_fromNs) / nsPerPixel(), -1e4, 1e5);
}

double TimelineView::rowHeight() const {
    const double padding = axisHeight + static_cast<double>(m_timeline.lanes.size()) * 2 * lanePadding;
    return std::clamp(leastRowHeight * (height() - padding) / (minimumHeight() - padding), double{leastRowHeight},
                      30.0);
}

double TimelineView::topOf(std::size_t lane) const {
    double top = axisHeight;
    for (std::size_t above = 0; above < lane; ++above)
        top += static_cast<double>(heightOf(m_timeline.lanes[above])) * rowHeight() + 2 * lanePadding;
    return top;
}

QRectF TimelineView::boxOf(const Span& span) const {
    return {xOf(span.startNs), topOf(span.lane) + lanePadding + static_cast<double>(span.row) * rowHeight() + 1,
            std::max(2.0, xOf(span.endNs) - xOf(span.startNs)), rowHeight() - 2};
}

void TimelineView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    if (m_timeline.spans.empty()) {
        painter.setPen(colors().muted);
        painter.drawText(rect(), Qt::AlignCenter,
                         tr("Run to see when each command was queued, submitted and running."));
        return;
    }
    for (const auto& [from, to] : m_timeline.overlaps) {
        const QRectF band(xOf(from), axisHeight, std::max(1.0, xOf(to) - xOf(from)),
                          topOf(m_timeline.lanes.size()) - axisHeight);
        painter.fillRect(band, tint(colors().good, 0.16));
        painter.fillRect(QRectF(band.left(), axisHeight - 3, band.width(), 3), colors().good);
    }
    paintAxis(painter);
    paintSpans(painter);
    paintWaits(painter);
    paintLaneTitles(painter);
}

void TimelineView::paintAxis(QPainter& painter) const {
    const double least = nsPerPixel() * 95, decade = std::pow(10, std::floor(std::log10(least)));
    const double step = std::max(1.0, decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10));
    const double first = std::max(0.0, std::ceil(m_fromNs / step) * step);
    for (double time = first; time < m_fromNs + m_shownNs; time += step) {
        const double x = xOf(std::llround(time));
        painter.setPen(tint(colors().muted, 0.18));
        painter.drawLine(QLineF(x, 4, x, topOf(m_timeline.lanes.size())));
        painter.setPen(colors().muted);
        // Far from zero, all ticks would round to the same text, so they are labelled relative to the first.
        painter.drawText(QPointF(x + 4, axisHeight - 7), time == first || first < 20 * step
                                                             ? qt(durationText(time))
                                                             : "+" + qt(durationText(time - first)));
    }
}

void TimelineView::paintSpans(QPainter& painter) const {
    for (const Span& span : m_timeline.spans) {
        const QRectF box = boxOf(span);
        const QColor color = colorOf(m_report.commands[span.command]);
        const double queued = xOf(span.queuedNs), submitted = xOf(span.submitNs), middle = box.center().y();
        if (span.lane == 0)
            continue;
        painter.fillRect(QRectF(queued, middle - 0.5, submitted - queued, 1), color);
        painter.fillRect(QRectF(submitted, middle - 2.5, box.left() - submitted, 5), tint(color, 0.35));
        painter.fillRect(QRectF(queued, middle - 4, 1, 8), color);
        const Command& command = m_report.commands[span.command]; // the host's time in the enqueue call
        painter.fillRect(QRectF(xOf(command.callStartNs), topOf(1) - lanePadding,
                                std::max(1.0, xOf(command.callEndNs) - xOf(command.callStartNs)), 3),
                         color);
    }
    for (const Span& span : m_timeline.spans) {
        const Command& command = m_report.commands[span.command];
        const QRectF box = boxOf(span),
                     room = box.intersected(QRectF(m_gutter, 0, width(), height())).adjusted(4, 0, -2, 0);
        painter.setPen(colorOf(command));
        painter.setBrush(tint(colorOf(command), 0.45));
        painter.drawRect(box);
        painter.setPen(colors().text);
        if (room.width() > 24)
            painter.drawText(
                room, Qt::AlignVCenter,
                fontMetrics().elidedText(qt(commandText(command)), Qt::ElideRight, static_cast<int>(room.width())));
    }
}

void TimelineView::paintWaits(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Span& span : m_timeline.spans) {
        for (const std::size_t wait : m_report.commands[span.command].waits) {
            const QRectF earlier = boxOf(m_timeline.spans[wait]), later = boxOf(span);
            const QPointF from(earlier.right(), earlier.center().y()), to(later.left(), later.center().y());
            if (QLineF(from, to).length() < 7)
                continue;
            QPainterPath path(from);
            path.cubicTo(from + QPointF(14, 0), to - QPointF(18, 0), to);
            painter.strokePath(path, QPen(colors().text, 1));
            painter.setPen(Qt::NoPen);
            painter.setBrush(colors().text);
            painter.drawPolygon(QPolygonF({to, to + QPointF(-6, -3), to + QPointF(-6, 3)}));
        }
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void TimelineView::paintLaneTitles(QPainter& painter) const {
    painter.fillRect(0, 0, m_gutter, height(), colors().window);
    for (std::size_t i = 0; i < m_timeline.lanes.size(); ++i) {
        const double top = topOf(i), line = top + lanePadding + fontMetrics().ascent() + 2;
        painter.setPen(colors().border);
        painter.drawLine(QLineF(0, topOf(i + 1), width(), topOf(i + 1)));
        painter.setPen(colors().text);
        painter.drawText(QPointF(10, line), qt(m_timeline.lanes[i].title));
        painter.setPen(colors().muted);
        painter.drawText(QPointF(10, line + fontMetrics().lineSpacing()), qt(m_timeline.lanes[i].clock));
    }
}

bool TimelineView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Span* found = nullptr;
    for (const Span& span : m_timeline.spans) {
        const QRectF running = boxOf(span).adjusted(-3, 0, 3, 0),
                     whole = running.adjusted(xOf(span.queuedNs) - xOf(span.startNs), 0, 0, 0);
        if (running.contains(help->pos()) || (!found && whole.contains(help->pos())))
            found = &span;
    }
    QToolTip::showText(help->globalPos(), found ? plainTip(qt(spanText(m_report, *found))) : QString(), this);
    return true;
}

void TimelineView::zoom(double factor, double aboutX) {
    const double pixels = aboutX - m_gutter, fixedNs = m_fromNs + pixels * nsPerPixel();
    m_shownNs = std::clamp(m_shownNs / factor, 100.0, 1e13);
    m_fromNs = fixedNs - pixels * nsPerPixel();
    update();
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    m_fromNs -= event->angleDelta().x() / 2.0 * nsPerPixel();
    zoom(std::pow(1.3, event->angleDelta().y() / 120.0), event->position().x());
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    m_dragX = event->position().x();
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    m_fromNs += (std::exchange(m_dragX, event->position().x()) - event->position().x()) * nsPerPixel();
    update();
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 0.5 : 2, (m_gutter + width()) / 2.0);
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        m_fromNs += m_shownNs * (key == Qt::Key_Left ? -0.1 : 0.1);
    else if (key == Qt::Key_Home)
        fit(false);
    else
        QWidget::keyPressEvent(event);
    update();
}

} // namespace clwb::ui
