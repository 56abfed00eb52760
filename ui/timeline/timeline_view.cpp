#include "ui/timeline/timeline_view.h"

#include "core/report/verdict.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QPainter>
#include <QPainterPath>

namespace clwb::ui {
namespace {

constexpr int leastRowHeight = 18;

QColor colorOf(const Command& command) {
    return colors().series[command.kind == CommandKind::Launch ? 1 : command.queue ? 0 : 5];
}

/// A lane's height in rows, which is enough for its title of one or two lines.
std::size_t heightOf(const Lane& lane) {
    return std::max<std::size_t>(lane.rows, lane.clock.empty() ? 1 : 2);
}

} // namespace

TimelineView::TimelineView() : TimeAxisView("timeline", tr("Timeline")) {}

void TimelineView::setReport(Report report) {
    m_report = std::move(report);
    m_timeline = timelineOf(m_report);
    std::size_t rows = 0;
    int widest = 0;
    for (const Lane& lane : m_timeline.lanes) {
        rows += heightOf(lane);
        widest = std::max({widest, fontMetrics().horizontalAdvance(qt(lane.title)) + 20,
                           fontMetrics().horizontalAdvance(qt(lane.clock)) + 20});
    }
    setGutter(widest);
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
    showRange(from, to);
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
    paintAxis(painter, topOf(m_timeline.lanes.size()));
    paintSpans(painter);
    paintWaits(painter);
    paintLaneTitles(painter);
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
        paintCommand(painter, boxOf(span), colorOf(command), qt(commandText(command)));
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
    painter.fillRect(0, 0, gutter(), height(), colors().window);
    for (std::size_t i = 0; i < m_timeline.lanes.size(); ++i)
        paintLaneTitle(painter, topOf(i), topOf(i + 1), qt(m_timeline.lanes[i].title), qt(m_timeline.lanes[i].clock));
}

QString TimelineView::tipAt(QPoint position) const {
    const Span* found = nullptr;
    for (const Span& span : m_timeline.spans) {
        const QRectF running = boxOf(span).adjusted(-3, 0, 3, 0),
                     whole = running.adjusted(xOf(span.queuedNs) - xOf(span.startNs), 0, 0, 0);
        if (running.contains(position) || (!found && whole.contains(position)))
            found = &span;
    }
    return found ? qt(spanText(m_report, *found)) : QString();
}

} // namespace clwb::ui
