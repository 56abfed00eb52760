#include "ui/plots/picture_view.h"

#include "core/protocol/messages.h"
#include "core/report/value_names.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace clwb::ui {
namespace {

constexpr double paneGap = 6;
constexpr double mostPixelsPerElement = 100;

std::uint64_t indexWithin(double value, double end) {
    return static_cast<std::uint64_t>(std::clamp(value, 0.0, end));
}

void drawOutlined(QPainter& painter, const std::function<void()>& draw) {
    for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1)}) { // visible on any colour
        painter.setPen(pen);
        draw();
    }
}

} // namespace

PictureView::PictureView(const OverviewSource& source) : m_source(source) {
    setObjectName("picture");
    setAccessibleName(tr("The values as pictures"));
    setAccessibleDescription(tr("Scroll, or press + and -, to zoom, and drag or press the arrows to pan."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(160, 80);
}

void PictureView::display(const std::vector<Subject>& subjects, const Options& options) {
    m_options = options;
    std::vector<Pane> panes;
    for (const Subject& subject : subjects) {
        // A pane keeps its picture until the new one comes, so that dragging a slider does not flicker.
        const auto old = std::ranges::find(m_panes, subject.title, &Pane::title);
        Pane& pane =
            panes.emplace_back(old != m_panes.end() && old->result.shape == subject.result.shape ? *old : Pane());
        static_cast<Subject&>(pane) = subject;
        // Snapshots without a shape are the rows of one picture.
        const Nesting nesting(subject.result);
        const std::uint64_t rows = nesting.hasShape ? nesting.rows : nesting.snapshots;
        pane.size = {static_cast<double>(nesting.columns), static_cast<double>(rows)};
        const std::uint64_t snapshot = nesting.hasShape ? std::min(m_source.snapshot(), nesting.snapshots - 1) : 0;
        const std::uint64_t firstRow =
            (snapshot * nesting.slices + std::min(m_source.slice(), nesting.slices - 1)) * rows;
        pane.shown.y += firstRow - std::exchange(pane.firstRow, firstRow);
    }
    m_panes = std::move(panes);
    fetch();
    readOut();
}

void PictureView::zoomOut() {
    m_zoom = 1;
    m_centre = {0.5, 0.5};
    fetch();
}

const PictureView::Pane& PictureView::pane(const QString& title) const {
    return m_panes.at(static_cast<std::size_t>(std::ranges::find(m_panes, title, &Pane::title) - m_panes.begin()));
}

const PictureView::Pane* PictureView::paneAt(QPointF point) const {
    const auto found = std::ranges::find_if(m_panes, [point](const Pane& pane) { return pane.canvas.contains(point); });
    return found == m_panes.end() ? nullptr : &*found;
}

/// As many panes stand in a row as makes the pictures largest. Each has its caption above it and its legend below.
void PictureView::placePanes() {
    const double line = fontMetrics().height() + 2;
    const auto count = static_cast<int>(m_panes.size());
    const auto canvasFor = [&](int across) {
        const int down = (count + across - 1) / across;
        return QSizeF((width() - paneGap) / across - paneGap, std::max(1.0, 1.0 * height() / down - 2 * line));
    };
    const auto scaleFor = [&](int across) {
        return m_panes.back().size.scaled(canvasFor(across), Qt::KeepAspectRatio).width();
    };
    int across = 1;
    for (int candidate = 2; candidate <= count; ++candidate)
        across = scaleFor(candidate) > scaleFor(across) ? candidate : across;
    for (int i = 0; Pane & pane : m_panes) {
        const QSizeF size = canvasFor(across);
        const int row = i / across, column = i++ % across;
        pane.canvas = {{paneGap + column * (size.width() + paneGap), line + row * (size.height() + 2 * line)}, size};
    }
}

QRectF PictureView::extentOf(const Pane& pane) const {
    QSizeF size = pane.size.scaled(pane.canvas.size(), Qt::KeepAspectRatio);
    size = size.expandedTo(pane.canvas.size().boundedTo({24, 24})) * m_zoom; // a single row must still be seen
    return {pane.canvas.center() - QPointF(m_centre.x() * size.width(), m_centre.y() * size.height()), size};
}

QPointF PictureView::shareAt(const Pane& pane, QPointF point) const {
    const QRectF extent = extentOf(pane);
    return {(point.x() - extent.left()) / extent.width(), (point.y() - extent.top()) / extent.height()};
}

QPointF PictureView::pointOf(const QString& title, double row, double column) const {
    const Pane& shown = pane(title);
    const QRectF extent = extentOf(shown);
    return extent.topLeft() +
           QPointF(column / shown.size.width() * extent.width(), row / shown.size.height() * extent.height());
}

OverviewRequest PictureView::requestFor(const Pane& pane) const {
    const QPointF from = shareAt(pane, pane.canvas.topLeft()), to = shareAt(pane, pane.canvas.bottomRight());
    const double columns = pane.size.width(), rows = pane.size.height();
    const auto lane = m_source.lane();
    OverviewRequest request{.result = pane.array,
                            .series = pane.series,
                            .width = pane.result.shape[1],
                            .lanes = pane.result.type.lanes,
                            .x = indexWithin(from.x() * columns, columns - 1),
                            .y = indexWithin(from.y() * rows, rows - 1),
                            .onlyLane = lane && *lane < pane.result.type.lanes ? lane : std::nullopt};
    request.columns = indexWithin(to.x() * columns, columns - 1) + 1 - request.x;
    request.rows = indexWithin(to.y() * rows, rows - 1) + 1 - request.y;
    request.y += pane.firstRow;
    // No more cells than pixels, so that drawing drops none of them.
    const auto cellsFor = [this](std::uint64_t items, double pixelsEach) {
        const auto most = static_cast<double>(items);
        return std::max<std::uint64_t>(1, indexWithin(most * pixelsEach * devicePixelRatioF(), std::min(most, 1024.0)));
    };
    request.cellsAcross = cellsFor(request.columns, extentOf(pane).width() / columns);
    request.cellsDown = cellsFor(request.rows, extentOf(pane).height() / rows);
    return request;
}

void PictureView::fetch() {
    update();
    placePanes();
    if (!isVisible())
        return;
    std::vector<OverviewRequest> requests;
    std::ranges::transform(m_panes, std::back_inserter(requests),
                           [this](const Pane& pane) { return requestFor(pane); });
    m_source.fetchAll(requests, [this, requests](const std::vector<Overview>& overviews) {
        for (std::size_t i = 0; i < m_panes.size() && m_panes.size() == overviews.size(); ++i) {
            m_panes[i].shown = requests[i];
            m_panes[i].overview = overviews[i];
        }
        color();
    });
}

/// The output and the expected values share one range, so that equal values look equal.
void PictureView::color() {
    const bool hasDifference = std::ranges::count(m_panes, Series::Difference, &Pane::series) > 0;
    for (Pane& pane : m_panes) {
        const bool isDifference = pane.series == Series::Difference;
        double low = pane.overview.low, high = pane.overview.high;
        for (const Pane& other : m_panes) {
            if (other.array != pane.array || isDifference || other.series == Series::Difference)
                continue;
            low = std::min(low, other.overview.low);
            high = std::max(high, other.overview.high);
        }
        pane.scale = ColorScale::of(pane.result, pane.shown, low, high);
        pane.scale.marksMismatches = pane.series == Series::Device && !hasDifference;
        if (!isDifference) {
            pane.scale.low = m_options.low.value_or(pane.scale.low);
            pane.scale.high = m_options.high.value_or(pane.scale.high);
        }
        pane.image = pane.overview.cells.empty() ? QImage() : pane.scale.imageOf(pane.shown, pane.overview);
    }
    update();
}

void PictureView::readOut() {
    std::optional<QPointF> share = m_hovered;
    for (const Pane& pane : m_panes) {
        if (const auto picked = m_source.picked(); picked && !share && pane.array == m_source.model.resultIndex()) {
            const std::uint64_t element = *picked / pane.result.type.lanes, row = element / pane.result.shape[1];
            share = QPointF((static_cast<double>(element % pane.result.shape[1]) + 0.5) / pane.size.width(),
                            (static_cast<double>(row % static_cast<std::uint64_t>(pane.size.height())) + 0.5) /
                                pane.size.height());
        }
    }
    std::vector<ResultRange> ranges;
    for (Pane& pane : m_panes) {
        if (!share) {
            pane.readout.clear();
            continue;
        }
        const std::uint64_t row = pane.firstRow + indexWithin(share->y() * pane.size.height(), pane.size.height() - 1),
                            column = indexWithin(share->x() * pane.size.width(), pane.size.width() - 1);
        ranges.push_back(
            {pane.array, (row * pane.result.shape[1] + column) * pane.result.type.lanes, pane.result.type.lanes});
    }
    m_source.runs.fetchPages(RunnerThread::Lane::Readout, ranges, [this, ranges](const std::vector<Page>& pages) {
        for (std::size_t i = 0; i < pages.size() && pages.size() == m_panes.size(); ++i) {
            Pane& pane = m_panes[i];
            QStringList lanes;
            for (const PageRow& value : pages[i].rows)
                lanes.append(m_source.model.seriesText(pane.result.type.scalar, value, pane.series));
            pane.readout = lanes.join(", ");
        }
        showPlace(pages.empty() || pages.size() != m_panes.size()
                      ? QString()
                      : qt(elementName(m_panes.back().result, ranges.back().first / m_panes.back().result.type.lanes)));
        update();
    });
}

QString PictureView::caption(const QString& title) const {
    return pane(title).readout.isEmpty() ? title : title + ": " + pane(title).readout;
}

void PictureView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    painter.setPen(colors().muted);
    if (const Result& result = m_source.model.result(); m_panes.empty())
        painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         result.count == 0      ? tr("Run to see an image, or a buffer with a shape, as a picture.")
                         : result.shape.empty() ? tr("Give this buffer a shape, under Buffers, to see it as a picture.")
                                                : tr("Choose what to show, below."));
    for (const Pane& pane : m_panes) {
        painter.save();
        paintPane(painter, pane);
        painter.restore();
    }
}

void PictureView::paintPane(QPainter& painter, const Pane& pane) const {
    const QRectF top(pane.canvas.left(), std::max(extentOf(pane).top(), pane.canvas.top()) - fontMetrics().height() - 1,
                     pane.canvas.width(), fontMetrics().height());
    // Where the room is short, the value is of more use than the title.
    QString text = caption(pane.title);
    if (fontMetrics().horizontalAdvance(text) > top.width() && !pane.readout.isEmpty())
        text = pane.readout;
    painter.setPen(colors().text);
    painter.drawText(top, Qt::AlignCenter,
                     fontMetrics().elidedText(text, Qt::ElideLeft, static_cast<int>(top.width())));
    if (pane.image.isNull())
        return;
    paintLegend(painter, pane);
    const QRectF extent = extentOf(pane);
    painter.setClipRect(pane.canvas);
    const auto at = [&](std::uint64_t row, std::uint64_t column) {
        return pointOf(pane.title, static_cast<double>(row), static_cast<double>(column));
    };
    const OverviewRequest& shown = pane.shown;
    const std::uint64_t firstRow = shown.y - pane.firstRow;
    painter.drawImage(QRectF(at(firstRow, shown.x), at(firstRow + shown.rows, shown.x + shown.columns)), pane.image);

    const std::vector<std::uint64_t>& group = m_source.model.result().groupShape;
    if (m_options.showsGroups && !group.empty() && pane.size == m_panes.back().size &&
        (at(group[0], group[1]) - extent.topLeft()).manhattanLength() >= 8) {
        painter.setPen(QColor(255, 170, 0, 200));
        for (std::uint64_t row = firstRow / group[0] * group[0]; row <= firstRow + shown.rows; row += group[0])
            painter.drawLine(QLineF(extent.left(), at(row, 0).y(), extent.right(), at(row, 0).y()));
        for (std::uint64_t column = shown.x / group[1] * group[1]; column <= shown.x + shown.columns;
             column += group[1])
            painter.drawLine(QLineF(at(0, column).x(), extent.top(), at(0, column).x(), extent.bottom()));
    }
    const Result& listed = m_source.model.result();
    const auto picked = m_source.picked();
    if (!picked || listed.shape.empty() || listed.shape[1] != shown.width)
        return;
    const std::uint64_t element = *picked / listed.type.lanes, row = element / shown.width - m_panes.back().firstRow;
    if (static_cast<double>(row) >= pane.size.height())
        return;
    QRectF frame(at(row, element % shown.width), at(row + 1, element % shown.width + 1));
    const QPointF middle = frame.center();
    frame.setSize(frame.size().expandedTo({7, 7}));
    frame.moveCenter(middle);
    drawOutlined(painter, [&] { painter.drawRect(frame); });
}

void PictureView::paintLegend(QPainter& painter, const Pane& pane) const {
    const QString low = QString::number(pane.scale.low + 0.0, 'g', 4), high = QString::number(pane.scale.high, 'g', 4);
    const bool hasNonFinite = std::ranges::any_of(pane.overview.cells, &OverviewCell::hasNonFinite),
               hasMarks =
                   pane.scale.marksMismatches && std::ranges::any_of(pane.overview.cells, &OverviewCell::hasMismatch);
    const QString mark = hasNonFinite ? tr("  ■ NaN, inf") : hasMarks ? tr("  ■ mismatch") : "";
    const auto advance = [this](const QString& text) { return fontMetrics().horizontalAdvance(text); };
    const double texts = advance(low + high + mark) + 8, bar = std::clamp(pane.canvas.width() - texts, 0.0, 80.0),
                 baseline = std::min(extentOf(pane).bottom(), pane.canvas.bottom()) + fontMetrics().ascent() + 1;
    double x = std::max(pane.canvas.left(), pane.canvas.center().x() - (texts + bar) / 2);
    painter.setClipRect(pane.canvas.adjusted(0, 0, 0, fontMetrics().height() + 2));
    painter.setPen(colors().muted);
    painter.drawText(QPointF(x, baseline), low);
    x += advance(low) + 4;
    for (int step = 0; step < bar; ++step)
        painter.fillRect(QRectF(x + step, baseline - 8, 1, 7), QColor(pane.scale.colorAt(step / bar)));
    painter.drawText(QPointF(x + bar + 4, baseline), high);
    painter.setPen(QColor(hasNonFinite ? ColorScale::nonFiniteColor : ColorScale::mismatchColor));
    painter.drawText(QPointF(x + bar + 4 + advance(high), baseline), mark);
}

void PictureView::zoom(double factor, const Pane& pane, QPointF about) {
    if (factor > 1 && extentOf(pane).width() * factor / pane.size.width() > mostPixelsPerElement)
        return;
    const QPointF fixed = shareAt(pane, about);
    m_zoom *= factor;
    m_centre += fixed - shareAt(pane, about);
    if (m_zoom <= 1)
        zoomOut();
    else
        pan(pane, {});
}

void PictureView::pan(const Pane& pane, QPointF pixels) {
    const QPointF centre = shareAt(pane, pane.canvas.center() + pixels);
    m_centre = {std::clamp(centre.x(), 0.0, 1.0), std::clamp(centre.y(), 0.0, 1.0)};
    fetch();
}

void PictureView::wheelEvent(QWheelEvent* event) {
    if (const Pane* pane = paneAt(event->position()))
        zoom(std::pow(1.4, event->angleDelta().y() / 120.0), *pane, event->position());
}

void PictureView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> moves{
        {Qt::Key_Left, {-40, 0}}, {Qt::Key_Right, {40, 0}}, {Qt::Key_Up, {0, -40}}, {Qt::Key_Down, {0, 40}}};
    const int key = m_panes.empty() ? 0 : event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 0.5 : 2, m_panes.back(), m_panes.back().canvas.center());
    else if (moves.contains(key))
        pan(m_panes.back(), moves.at(key));
    else
        QWidget::keyPressEvent(event);
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = m_draggedTo = event->position();
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    if (const Pane* dragged = paneAt(m_pressedAt); dragged && event->buttons().testFlag(Qt::LeftButton))
        return pan(*dragged, std::exchange(m_draggedTo, event->position()) - event->position());
    const Pane* pane = paneAt(event->position());
    m_hovered.reset();
    if (pane && extentOf(*pane).contains(event->position()))
        m_hovered = shareAt(*pane, event->position());
    readOut();
}

void PictureView::leaveEvent(QEvent*) {
    m_hovered.reset();
    readOut();
}

void PictureView::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && (event->position() - m_pressedAt).manhattanLength() <= 3)
        pickAt(event->position());
}

void PictureView::contextMenuEvent(QContextMenuEvent* event) {
    if (event->reason() != QContextMenuEvent::Mouse || pickAt(event->pos()))
        QMenu::exec(actions(), event->globalPos(), nullptr, this);
}

/// A click in an input selects the value at the same place of the result that the table shows.
bool PictureView::pickAt(QPointF point) {
    const Pane* clicked = paneAt(point);
    const auto pane = std::ranges::find(m_panes, m_source.model.resultIndex(), &Pane::array);
    if (!clicked || pane == m_panes.end() || pane->image.isNull())
        return false;
    const QPointF share = shareAt(*clicked, point);
    const OverviewRequest& shown = pane->shown;
    const auto cellOf = [](double element, std::uint64_t first, std::uint64_t items, std::uint64_t cells) {
        return static_cast<int>(std::floor((element - static_cast<double>(first)) / static_cast<double>(items) *
                                           static_cast<double>(cells)));
    };
    const QPoint cell(cellOf(share.x() * pane->size.width(), shown.x, shown.columns, shown.cellsAcross),
                      cellOf(share.y() * pane->size.height(), shown.y - pane->firstRow, shown.rows, shown.cellsDown));
    if (!pane->image.valid(cell))
        return false;
    m_source.pick(
        pane->array,
        pane->overview
            .cells[static_cast<std::size_t>(cell.y()) * shown.cellsAcross + static_cast<std::size_t>(cell.x())]
            .pick);
    return true;
}

} // namespace clwb::ui
