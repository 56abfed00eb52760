#include "ui/plots/heat_map.h"

#include "ui/style/theme.h"

#include <QMenu>
#include <QPainter>
#include <QWheelEvent>

#include <cmath>

namespace clwb::ui {
namespace {

constexpr QRgb mismatchColor = 0xffff2030;
constexpr QRgb nonFiniteColor = 0xffff00ff;

/// The scale runs from dark blue through green to yellow. It grows lighter all the way, and avoids the colours that
/// mark mismatches and NaNs.
QRgb heatColor(double share) {
    constexpr std::array<std::array<double, 3>, 4> stops{
        {{18, 20, 70}, {36, 100, 150}, {50, 180, 125}, {250, 235, 70}}};
    const double along = std::clamp(share, 0.0, 1.0) * 2.999;
    const auto stop = static_cast<std::size_t>(along);
    const auto level = [&](std::size_t i) {
        return static_cast<int>(std::lerp(stops[stop][i], stops[stop + 1][i], along - std::floor(along)));
    };
    return qRgb(level(0), level(1), level(2));
}

QImage imageOf(const OverviewRequest& request, const Overview& overview, const ElementType& type, bool isPicture) {
    const double low = isPicture ? std::min(0.0, overview.low) : overview.low;
    const double high =
        isPicture ? std::max(type.scalar == ScalarKind::UChar ? 255.0 : 1.0, overview.high) : overview.high;
    const auto shareOf = [&](double value) { return high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0; };
    const auto level = [&](float value) { return static_cast<int>(255 * std::clamp(shareOf(value), 0.0, 1.0)); };
    QImage image(static_cast<int>(request.cellsAcross), static_cast<int>(request.cellsDown), QImage::Format_RGB32);
    auto* pixel = reinterpret_cast<QRgb*>(image.bits());
    for (const OverviewCell& cell : overview.cells)
        *pixel++ = cell.hasNonFinite                                      ? nonFiniteColor
                   : cell.hasMismatch && request.series == Series::Device ? mismatchColor
                   : isPicture ? qRgb(level(cell.color[0]), level(cell.color[1]), level(cell.color[2]))
                               : heatColor(shareOf(std::abs(cell.low) > std::abs(cell.high) ? cell.low : cell.high));
    return image;
}

bool isPicture(const OverviewRequest& request) {
    return request.lanes >= 3 && !request.onlyLane && request.series != Series::Difference;
}

} // namespace

HeatMap::HeatMap(const OverviewSource& source) : m_source(source) {
    setObjectName("heatMap");
    setAccessibleName(tr("The values as a map"));
    setToolTip(tr("Scroll, or press + and -, to zoom, and drag to pan. Click to select a value's row, right-click to "
                  "debug it, and double-click to see them all."));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(160, 100);
}

void HeatMap::reset() {
    m_image = {};
    m_zoom = 1;
    if (const auto& shape = m_source.model.result().shape; !shape.empty())
        m_centre = QPointF(static_cast<double>(shape[1]), static_cast<double>(shape[0])) / 2;
    fetch();
}

QRectF HeatMap::canvas() const {
    return rect().adjusted(4, 4, -fontMetrics().horizontalAdvance("■ mismatch") - 16, -4);
}

double HeatMap::pixelsPerElement() const {
    const auto& shape = m_source.model.result().shape;
    return shape.empty() ? 1
                         : m_zoom * std::min(canvas().width() / static_cast<double>(shape[1]),
                                             canvas().height() / static_cast<double>(shape[0]));
}

QPointF HeatMap::pointOf(double row, double column) const {
    return canvas().center() + (QPointF(column, row) - m_centre) * pixelsPerElement();
}

QPointF HeatMap::elementAt(QPointF point) const {
    return m_centre + (point - canvas().center()) / pixelsPerElement();
}

void HeatMap::fetch() {
    update();
    const Result& result = m_source.model.result();
    if (result.shape.empty() || !isVisible())
        return;
    const auto within = [](double value, std::uint64_t end) {
        return static_cast<std::uint64_t>(std::clamp(value, 0.0, static_cast<double>(end)));
    };
    const QPointF from = elementAt(canvas().topLeft()), to = elementAt(canvas().bottomRight());
    OverviewRequest request{.series = m_source.series(),
                            .width = result.shape[1],
                            .lanes = result.type.lanes,
                            .x = within(from.x(), result.shape[1]),
                            .y = within(from.y(), result.shape[0]),
                            .onlyLane = m_source.lane()};
    request.columns = within(to.x() + 1, result.shape[1]) - request.x;
    request.rows = within(to.y() + 1, result.shape[0]) - request.y;
    // No more cells than pixels, so that drawing drops none of them.
    const auto cellsFor = [&](std::uint64_t items) {
        return std::max<std::uint64_t>(
            1, within(static_cast<double>(items) * pixelsPerElement(), std::min<std::uint64_t>(items, 1024)));
    };
    request.cellsAcross = cellsFor(request.columns);
    request.cellsDown = cellsFor(request.rows);
    m_source.fetch(request, [this, request](const Overview& overview) {
        m_shown = request;
        m_overview = overview;
        m_image = imageOf(request, overview, m_source.model.result().type, isPicture(request));
        update();
    });
}

void HeatMap::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    painter.setPen(colors().muted);
    if (m_image.isNull()) {
        const Result& result = m_source.model.result();
        painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         result.count == 0      ? tr("Run to see a 2-D buffer as a map or a picture.")
                         : result.shape.empty() ? tr("Give this buffer a shape, under Buffers, to see it as a map.")
                                                : QString());
        return;
    }
    const double left = canvas().right() + 8, line = fontMetrics().lineSpacing();
    double bottom = canvas().bottom();
    for (const auto& [mark, color, text] : {std::tuple(&OverviewCell::hasNonFinite, nonFiniteColor, tr("NaN, inf")),
                                            {&OverviewCell::hasMismatch, mismatchColor, tr("mismatch")}}) {
        if (std::ranges::none_of(m_overview.cells, mark) ||
            (color == mismatchColor && m_shown.series != Series::Device))
            continue;
        painter.fillRect(QRectF(left, bottom - 10, 9, 9), QColor(color));
        painter.drawText(QPointF(left + 13, bottom - 1), text);
        bottom -= line;
    }
    if (!isPicture(m_shown)) {
        const QRectF scale(left, canvas().top() + line + 2, 12, bottom - canvas().top() - 2 * line - 6);
        for (int y = 0; y < scale.height(); ++y)
            painter.fillRect(QRectF(left, scale.top() + y, scale.width(), 1),
                             QColor(heatColor(1 - y / scale.height())));
        painter.drawText(QPointF(left, scale.top() - 5), QString::number(m_overview.high, 'g', 4));
        painter.drawText(QPointF(left, scale.bottom() + line), QString::number(m_overview.low, 'g', 4));
    }
    painter.setClipRect(canvas());
    const auto x = static_cast<double>(m_shown.x), y = static_cast<double>(m_shown.y);
    painter.drawImage(
        QRectF(pointOf(y, x), pointOf(y + static_cast<double>(m_shown.rows), x + static_cast<double>(m_shown.columns))),
        m_image);
    if (const auto picked = m_source.picked()) {
        const std::uint64_t element = *picked / m_shown.lanes, row = element / m_shown.width,
                            column = element % m_shown.width;
        QRectF frame(QPointF(), QSizeF(1, 1) * std::max(7.0, pixelsPerElement()));
        frame.moveCenter(pointOf(static_cast<double>(row) + 0.5, static_cast<double>(column) + 0.5));
        for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1)}) { // visible on any colour
            painter.setPen(pen);
            painter.drawRect(frame);
        }
    }
}

void HeatMap::resizeEvent(QResizeEvent*) {
    fetch();
}

void HeatMap::zoom(double factor, QPointF about) {
    const QPointF fixed = elementAt(about);
    m_zoom = std::max(1.0, m_zoom * (pixelsPerElement() * factor > 100 ? std::min(factor, 1.0) : factor));
    m_centre += fixed - elementAt(about);
    if (m_zoom == 1 && factor < 1)
        reset();
    else
        fetch();
}

void HeatMap::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(1.4, event->angleDelta().y() / 120.0), event->position());
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> moves{
        {Qt::Key_Left, {-40, 0}}, {Qt::Key_Right, {40, 0}}, {Qt::Key_Up, {0, -40}}, {Qt::Key_Down, {0, 40}}};
    if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal || event->key() == Qt::Key_Minus)
        return zoom(event->key() == Qt::Key_Minus ? 0.5 : 2, canvas().center());
    if (!moves.contains(event->key()))
        return QWidget::keyPressEvent(event);
    m_centre += moves.at(event->key()) / pixelsPerElement();
    fetch();
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = m_draggedTo = event->position();
}

void HeatMap::mouseMoveEvent(QMouseEvent* event) {
    m_centre -= (event->position() - std::exchange(m_draggedTo, event->position())) / pixelsPerElement();
    fetch();
}

void HeatMap::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && (event->position() - m_pressedAt).manhattanLength() <= 3)
        pickAt(event->position());
}

void HeatMap::contextMenuEvent(QContextMenuEvent* event) {
    if (event->reason() != QContextMenuEvent::Mouse || pickAt(event->pos()))
        QMenu::exec(actions(), event->globalPos(), nullptr, this);
}

bool HeatMap::pickAt(QPointF point) {
    if (m_image.isNull())
        return false;
    const QPointF at = elementAt(point) - QPointF(static_cast<double>(m_shown.x), static_cast<double>(m_shown.y));
    const QPoint cell(static_cast<int>(std::floor(at.x() / static_cast<double>(m_shown.columns) * m_image.width())),
                      static_cast<int>(std::floor(at.y() / static_cast<double>(m_shown.rows) * m_image.height())));
    if (!m_image.valid(cell))
        return false;
    m_source.pick(
        m_overview.cells[static_cast<std::size_t>(cell.y()) * m_shown.cellsAcross + static_cast<std::size_t>(cell.x())]
            .pick);
    return true;
}

} // namespace clwb::ui
