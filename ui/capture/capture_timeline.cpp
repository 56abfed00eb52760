#include "ui/capture/capture_timeline.h"

#include "ui/model/captured_calls_model.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <numeric>

namespace clwb::ui {
namespace {

constexpr double lowestRow = 18, highestRow = 34;
constexpr double narrowestBar = 2;
/// The last of the series' colours is grey, and is that of the transfers.
constexpr std::size_t kernelColors = std::tuple_size_v<decltype(Colors::series)> - 1;
constexpr std::size_t failedColor = kernelColors + 1;

using BarColors = std::array<QColor, failedColor + 1>;
using TimeOfColors = std::array<std::int64_t, failedColor + 1>;

BarColors barColors(bool faded) {
    BarColors all;
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i] = tint(i == failedColor ? colors().bad : colors().series[i], faded ? 0.25 : 1);
    return all;
}

/// Splits the box's height among the colours, by their shares of the time.
void paintShares(QPainter& painter, const QRect& box, const TimeOfColors& times, const BarColors& palette) {
    const auto total = static_cast<double>(std::accumulate(times.begin(), times.end(), std::int64_t{0}));
    double timeAbove = 0;
    int from = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
        timeAbove += static_cast<double>(times[i]);
        const int to = qRound(box.height() * timeAbove / total);
        if (to > from)
            painter.fillRect(box.left(), box.top() + from, box.width(), to - from, palette[i]);
        from = to;
    }
}

} // namespace

std::vector<std::uint32_t> kernelRanksOf(const IndexedListing& indexed) {
    std::map<std::uint32_t, std::uint32_t> kernelByFirstLaunch;
    for (const capturing::KernelTotal& total : indexed.totals)
        kernelByFirstLaunch[indexed.launchesOfKernel[total.name].front()] = total.name;
    std::vector<std::uint32_t> ranks(indexed.listing.names.size());
    for (std::uint32_t rank = 0; const auto& [launch, kernel] : kernelByFirstLaunch)
        ranks[kernel] = rank++;
    return ranks;
}

QColor colorOfKernel(std::uint32_t rank) {
    return colors().series[rank % kernelColors];
}

CaptureTimeline::CaptureTimeline() : TimeAxisView("captureTimeline", tr("Timeline of the capture")) {
    setGutter(fontMetrics().horizontalAdvance(tr("Queue 00, out of order")) + 16);
}

void CaptureTimeline::setListing(std::shared_ptr<const IndexedListing> indexed) {
    m_indexed = std::move(indexed);
    m_kernelRanks = kernelRanksOf(*m_indexed);
    m_selected.reset();
    m_rowsAbove = {0};
    for (const QueueLane& lane : m_indexed->lanes) // a lane's title takes two rows
        m_rowsAbove.push_back(m_rowsAbove.back() + std::max<std::size_t>(lane.tracks.size(), 2));
    const double least = axisHeight + 1 + static_cast<double>(m_rowsAbove.back()) * lowestRow +
                         static_cast<double>(m_indexed->lanes.size()) * 2 * lanePadding;
    setMinimumHeight(static_cast<int>(std::min<double>(least, QWIDGETSIZE_MAX)));
    if (m_showsAll || m_indexed->lanes.empty())
        fitAll();
    update();
}

void CaptureTimeline::setKernel(std::optional<std::uint32_t> kernel) {
    m_kernel = kernel;
    update();
}

void CaptureTimeline::select(std::optional<Place> place, bool reveals) {
    m_selected = place;
    if (place && reveals) {
        const TimeBar bar = timeBarOf(entryAt(*place), place->index);
        if (xOf(bar.endNs) < gutter() || xOf(bar.startNs) > width())
            centerOn(bar.startNs);
    }
    update();
}

void CaptureTimeline::zoomToSelected() {
    if (!m_selected)
        return;
    const TimeBar bar = timeBarOf(entryAt(*m_selected), m_selected->index);
    const std::int64_t margin = std::max<std::int64_t>(2 * (bar.endNs - bar.startNs), 1000);
    showRange(bar.startNs - margin, bar.endNs + margin);
    moved();
}

void CaptureTimeline::fitAll() {
    showRange(m_indexed->firstNs, m_indexed->lastNs);
    m_showsAll = true;
}

const capturing::LogEntry& CaptureTimeline::entryAt(const Place& place) const {
    return (place.isTransfer ? m_indexed->listing.transfers : m_indexed->listing.launches)[place.index];
}

double CaptureTimeline::rowHeight() const {
    const double spare = std::max(0, height() - minimumHeight());
    return std::min(highestRow, lowestRow + std::floor(spare / std::max(1.0, static_cast<double>(m_rowsAbove.back()))));
}

double CaptureTimeline::topOf(std::size_t lane) const {
    return axisHeight + static_cast<double>(m_rowsAbove[lane]) * rowHeight() +
           static_cast<double>(lane) * 2 * lanePadding;
}

double CaptureTimeline::topOf(std::size_t lane, std::size_t track) const {
    return topOf(lane) + lanePadding + static_cast<double>(track) * rowHeight();
}

QRectF CaptureTimeline::boxOf(const TimeBar& bar, double top) const {
    const double left = std::floor(xOf(bar.startNs));
    return {left, top + 1, std::max(narrowestBar, std::floor(xOf(bar.endNs)) - left), rowHeight() - 3};
}

QRectF CaptureTimeline::boxOf(const Place& place) const {
    const capturing::LogEntry& entry = entryAt(place);
    const TimeBar bar = timeBarOf(entry, place.index);
    const auto& lanes = m_indexed->lanes;
    const auto lane = std::ranges::lower_bound(lanes, entry.queue, {}, &QueueLane::queue);
    for (std::size_t i = 0; i < lane->tracks.size(); ++i) {
        const TimeTrack& track = lane->tracks[i];
        const auto sameStart = std::ranges::equal_range(track.bars, bar.startNs, {}, &TimeBar::startNs);
        if (track.hasTransfers == place.isTransfer && std::ranges::count(sameStart, bar.index, &TimeBar::index) > 0)
            return boxOf(bar, topOf(static_cast<std::size_t>(lane - lanes.begin()), i));
    }
    return {};
}

std::optional<CaptureTimeline::Place> CaptureTimeline::placeAt(QPoint position) const {
    for (std::size_t lane = 0; lane < m_indexed->lanes.size() && position.x() >= gutter(); ++lane) {
        const std::vector<TimeTrack>& tracks = m_indexed->lanes[lane].tracks;
        const double row = (position.y() - topOf(lane, 0)) / rowHeight();
        if (row < 0 || row >= static_cast<double>(tracks.size()))
            continue;
        const TimeTrack& track = tracks[static_cast<std::size_t>(row)];
        std::vector<std::span<const TimeBar>> layers{track.bars};
        if (m_kernel && track.barsOfKernel.contains(*m_kernel))
            layers.emplace(layers.begin(), track.barsOfKernel.at(*m_kernel));
        for (const double slack : {0.0, narrowestBar, 2 * narrowestBar})
            for (const std::span<const TimeBar> layer : layers)
                if (const auto bars = barsFrom(layer, timeAt(position.x() - slack));
                    !bars.empty() && xOf(bars.front().startNs) <= position.x() + slack)
                    return Place{track.hasTransfers, bars.front().index};
    }
    return std::nullopt;
}

QString CaptureTimeline::tipAt(QPoint position) const {
    if (const std::optional<Place> place = placeAt(position))
        return capturedCallText(m_indexed->listing, entryAt(*place));
    for (std::size_t lane = 0; lane < m_indexed->lanes.size() && position.x() < gutter(); ++lane)
        if (const capturing::QueueNote& queue = m_indexed->listing.queues[m_indexed->lanes[lane].queue];
            position.y() < topOf(lane + 1))
            return tr("%1\n%2\nProcess %3").arg(qt(queue.device), qt(queue.platform), QString::number(queue.process));
    return {};
}

std::size_t CaptureTimeline::colorIndexOf(const TimeBar& bar, bool isTransfer) const {
    const capturing::LogEntry& entry = entryAt({isTransfer, bar.index});
    return entry.error != 0 ? failedColor : isTransfer ? kernelColors : m_kernelRanks[entry.name] % kernelColors;
}

void CaptureTimeline::paintBars(QPainter& painter, std::span<const TimeBar> bars, bool areTransfers, double top,
                                bool faded) const {
    constexpr double narrowestFramed = 6;
    constexpr std::size_t sampledBars = 16;
    const BarColors palette = barColors(faded);
    for (bars = barsFrom(bars, timeAt(gutter())); !bars.empty() && xOf(bars.front().startNs) < width();) {
        const QRectF box = boxOf(bars.front(), top);
        const std::span<const TimeBar> later = barsFrom(bars.subspan(1), timeAt(box.right()));
        if (box.width() >= narrowestFramed) {
            paintCommand(painter, box, palette[colorIndexOf(bars.front(), areTransfers)],
                         capturedCallTitle(m_indexed->listing, entryAt({areTransfers, bars.front().index})));
        } else { // the box stands for all the bars that end within it
            TimeOfColors times{};
            for (const TimeBar& bar : bars.first(std::min(bars.size() - later.size(), sampledBars)))
                times[colorIndexOf(bar, areTransfers)] += std::max<std::int64_t>(1, bar.endNs - bar.startNs);
            paintShares(painter, box.adjusted(0, 0, 0, 1).toRect(), times, palette);
        }
        bars = later;
    }
}

void CaptureTimeline::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.fillRect(event->rect(), colors().base);
    const std::vector<QueueLane>& lanes = m_indexed->lanes;
    if (lanes.empty()) {
        painter.setPen(colors().muted);
        return painter.drawText(rect(), Qt::AlignCenter, tr("Each queue's launches and transfers appear here."));
    }
    paintAxis(painter, topOf(lanes.size()));
    std::vector<std::size_t> exposed;
    for (std::size_t lane = 0; lane < lanes.size() && topOf(lane) <= event->rect().bottom(); ++lane)
        if (topOf(lane + 1) >= event->rect().top())
            exposed.push_back(lane);
    for (const std::size_t lane : exposed)
        for (std::size_t row = 0; const TimeTrack& track : lanes[lane].tracks) {
            const double top = topOf(lane, row++);
            paintBars(painter, track.bars, track.hasTransfers, top, m_kernel.has_value());
            if (m_kernel && track.barsOfKernel.contains(*m_kernel))
                paintBars(painter, track.barsOfKernel.at(*m_kernel), false, top, false);
        }
    if (m_selected) {
        painter.setPen(QPen(colors().text, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(boxOf(*m_selected).adjusted(-2, -1, 2, 2));
    }
    painter.fillRect(0, 0, gutter(), height(), colors().window);
    for (const std::size_t lane : exposed) {
        const capturing::QueueNote& queue = m_indexed->listing.queues[lanes[lane].queue];
        paintLaneTitle(painter, topOf(lane), topOf(lane + 1),
                       (queue.outOfOrder ? tr("Queue %1, out of order") : tr("Queue %1")).arg(lanes[lane].queue),
                       qt(queue.device));
    }
}

void CaptureTimeline::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = event->pos();
    TimeAxisView::mousePressEvent(event);
}

void CaptureTimeline::mouseReleaseEvent(QMouseEvent* event) {
    constexpr int steadyPixels = 3;
    if (const auto place = placeAt(event->pos());
        place && (event->pos() - m_pressedAt).manhattanLength() <= steadyPixels)
        emit clicked(*place);
}

void CaptureTimeline::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const auto place = placeAt(event->pos()); place && !place->isTransfer) {
        emit clicked(*place);
        emit launchActivated();
    }
}

void CaptureTimeline::keyPressEvent(QKeyEvent* event) {
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && m_selected && !m_selected->isTransfer)
        emit launchActivated();
    else
        TimeAxisView::keyPressEvent(event);
}

} // namespace clwb::ui
