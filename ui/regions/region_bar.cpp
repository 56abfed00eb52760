#include "ui/regions/region_bar.h"

#include "core/base/wording.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <set>

namespace clwb::ui {
namespace {

constexpr int laneHeight = 28;
constexpr int gripWidth = 5;

bool intersect(ElementRange a, ElementRange b) {
    return a.first < b.end() && b.first < a.end();
}

} // namespace

QString rangeText(ElementRange range, const ElementType& type) {
    const std::uint64_t size = type.sizeBytes();
    return RegionBar::tr("elements %1 to %2 · bytes %3 to %4")
        .arg(qt(grouped(range.first)), qt(grouped(range.end() - 1)), qt(grouped(range.first * size)),
             qt(grouped(range.end() * size - 1)));
}

RegionBar::RegionBar() {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleDescription(
        tr("Space picks the next region, Left and Right move it, with Shift resize it, and Delete removes it."));
}

void RegionBar::setContents(Contents contents) {
    if (contents.regions.size() != m_contents.regions.size())
        m_drag.reset();
    m_contents = std::move(contents);
    setObjectName("bar:" + m_contents.name);
    setAccessibleName(tr("Regions of %1").arg(m_contents.name));
    m_lanes.clear();
    m_laneCount = 1;
    for (const Region& region : m_contents.regions) {
        std::set<std::size_t> taken;
        for (std::size_t earlier = 0; earlier < m_lanes.size(); ++earlier)
            if (intersect(m_contents.regions[earlier].range, region.range))
                taken.insert(m_lanes[earlier]);
        std::size_t lane = 0;
        while (taken.contains(lane))
            ++lane;
        m_lanes.push_back(lane);
        m_laneCount = std::max(m_laneCount, lane + 1);
    }
    setFixedHeight(fontMetrics().height() + 6 + laneHeight * static_cast<int>(m_laneCount));
    update();
}

QRectF RegionBar::track() const {
    return QRectF(rect()).adjusted(0.5, fontMetrics().height() + 3.5, -0.5, -1.5);
}

QRectF RegionBar::rectOf(ElementRange range, std::size_t lane) const {
    const QRectF whole = track();
    const double scale = whole.width() / static_cast<double>(m_contents.count),
                 height = whole.height() / static_cast<double>(m_laneCount);
    return {whole.left() + static_cast<double>(range.first) * scale, whole.top() + static_cast<double>(lane) * height,
            std::max(3.0, static_cast<double>(range.count) * scale), height};
}

QPoint RegionBar::pointOf(std::uint64_t element) const {
    const QRectF at = rectOf({element, 0}, 0);
    return QPointF(at.left(), at.center().y()).toPoint();
}

std::uint64_t RegionBar::elementAt(double x) const {
    const double fraction = std::clamp((x - track().left()) / track().width(), 0.0, 1.0);
    return static_cast<std::uint64_t>(std::round(fraction * static_cast<double>(m_contents.count)));
}

void RegionBar::paintRegion(QPainter& painter, const QString& name, ElementRange range, std::size_t lane,
                            const QColor& color) const {
    const QRectF box = rectOf(range, lane);
    const bool aligned = range.first % m_contents.alignment == 0, selected = name == m_contents.selected;
    painter.setPen(QPen(aligned ? color : colors().bad, selected ? 2 : 1, aligned ? Qt::SolidLine : Qt::DashLine));
    painter.setBrush(tint(color, selected ? 0.45 : 0.25));
    painter.drawRoundedRect(box.adjusted(0.5, 1, -0.5, -1), 3, 3);
    for (const Region& other : m_contents.regions) {
        if (other.name == name || !intersect(other.range, range))
            continue;
        const std::uint64_t first = std::max(range.first, other.range.first);
        painter.fillRect(rectOf({first, std::min(range.end(), other.range.end()) - first}, lane).adjusted(0, 2, 0, -2),
                         QBrush(tint(colors().warning, 0.8), Qt::BDiagPattern));
    }
    painter.setPen(colors().text);
    painter.drawText(box, Qt::AlignCenter,
                     fontMetrics().elidedText(name, Qt::ElideRight, static_cast<int>(box.width()) - 6));
}

void RegionBar::paintEvent(QPaintEvent*) {
    const Colors& c = colors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRect caption(0, 0, width(), fontMetrics().height());
    const bool isDragging = m_drag && m_drag->range;
    painter.setPen(c.text);
    painter.drawText(caption, Qt::AlignLeft, m_contents.name);
    painter.setPen(isDragging ? c.text : c.muted);
    painter.drawText(caption, Qt::AlignRight,
                     isDragging ? rangeText(*m_drag->range, m_contents.type)
                                : qt((m_contents.type.isRecord ? "struct" : m_contents.type.name()) + " × " +
                                     grouped(m_contents.count) + " · " +
                                     bytesText(m_contents.count * m_contents.type.sizeBytes())));
    painter.setPen(hasFocus() ? c.accent : c.border);
    painter.setBrush(c.base);
    painter.drawRoundedRect(track(), 3, 3);

    painter.setPen(c.border);
    if (rectOf({m_contents.alignment, 0}, 0).left() >= 5) {
        for (std::uint64_t element = m_contents.alignment; element < m_contents.count;
             element += m_contents.alignment) {
            const double x = rectOf({element, 0}, 0).left();
            painter.drawLine(QPointF(x, track().bottom() - 5), QPointF(x, track().bottom()));
        }
    }
    if (m_contents.regions.empty() && !isDragging) {
        painter.setPen(tint(c.muted, 0.8));
        painter.drawText(track().adjusted(0, 0, 0, -3), Qt::AlignCenter, tr("drag here to make a region"));
    }
    for (std::size_t i = 0; i < m_contents.regions.size(); ++i) {
        const Region& region = m_contents.regions[i];
        const bool isDragged = isDragging && m_drag->grip != Grip::New && m_drag->region == i;
        paintRegion(painter, region.name, isDragged ? *m_drag->range : region.range, m_lanes[i],
                    c.series[i % c.series.size()]);
    }
    if (isDragging && m_drag->grip == Grip::New)
        paintRegion(painter, {}, *m_drag->range, 0, c.accent);
}

RegionBar::Drag RegionBar::gripAt(QPoint point) const {
    Drag found{.from = point};
    for (std::size_t i = 0; i < m_contents.regions.size(); ++i) {
        const QRectF box = rectOf(m_contents.regions[i].range, m_lanes[i]);
        // Where two regions touch, dragging their shared edge resizes the selected one.
        if (!box.adjusted(-2, 0, 2, 0).contains(point) ||
            (found.grip != Grip::New && m_contents.regions[i].name != m_contents.selected))
            continue;
        const double edge = std::min<double>(gripWidth, box.width() / 4);
        found.region = i;
        found.grip = point.x() < box.left() + edge    ? Grip::Start
                     : point.x() > box.right() - edge ? Grip::End
                                                      : Grip::Body;
    }
    return found;
}

ElementRange RegionBar::draggedTo(double x) const {
    const std::uint64_t here = elementAt(x), from = elementAt(m_drag->from.x()), total = m_contents.count;
    if (m_drag->grip == Grip::New)
        return snapBothEnds({std::min(here, from), std::max(here, from) - std::min(here, from)}, step(), total);
    const ElementRange old = m_contents.regions[m_drag->region].range;
    if (m_drag->grip == Grip::Body)
        return snapStart({std::max(old.first + here, from) - from, old.count}, step(), total);
    if (m_drag->grip == Grip::Start) {
        const std::uint64_t first = snapStart({here, 1}, step(), old.end()).first;
        return {first, old.end() - first};
    }
    const std::uint64_t end = snapBothEnds({0, here}, step(), total).end();
    return {old.first, end > old.first ? end - old.first : std::min(step(), total - old.first)};
}

void RegionBar::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    const Drag drag = gripAt(event->pos());
    emit picked(drag.grip == Grip::New ? QString() : m_contents.regions[drag.region].name);
    m_drag = drag;
}

void RegionBar::mouseMoveEvent(QMouseEvent* event) {
    if (!m_drag) {
        const Grip grip = gripAt(event->pos()).grip;
        setCursor(grip == Grip::New ? Qt::CrossCursor : grip == Grip::Body ? Qt::OpenHandCursor : Qt::SizeHorCursor);
    } else if (m_drag->range || std::abs(event->pos().x() - m_drag->from.x()) > 2) {
        m_drag->range = draggedTo(event->position().x());
        update();
    }
}

void RegionBar::mouseReleaseEvent(QMouseEvent*) {
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    update();
    if (drag && drag->range && drag->grip == Grip::New)
        emit drawn(*drag->range);
    else if (drag && drag->range)
        emit moved(QString(m_contents.regions[drag->region].name), *drag->range);
}

void RegionBar::keyPressEvent(QKeyEvent* event) {
    const std::vector<Region> regions = m_contents.regions;
    const auto selected = std::ranges::find(regions, m_contents.selected, &Region::name);
    const int key = event->key();
    if (key == Qt::Key_Space) {
        const auto next = selected == regions.end() || selected + 1 == regions.end() ? regions.begin() : selected + 1;
        emit picked(regions.empty() ? QString() : next->name);
    } else if (key == Qt::Key_Delete && selected != regions.end()) {
        emit removeRequested(selected->name);
    } else if ((key == Qt::Key_Left || key == Qt::Key_Right) && selected != regions.end()) {
        ElementRange range = selected->range;
        std::uint64_t& value = event->modifiers().testFlag(Qt::ShiftModifier) ? range.count : range.first;
        value = key == Qt::Key_Right ? value + step() : value - std::min(value, step());
        emit moved(selected->name, snapStart(range, step(), m_contents.count));
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace clwb::ui
