#include "ui/plots/value_plots.h"

#include "core/base/wording.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <cmath>

namespace clwb::ui {

LinePlot::LinePlot(const OverviewSource& source)
    : Plot("linePlot", tr("Values against their index")), m_source(source) {
    setEmptyText(tr("Run to see the values as a line."));
    setToolTip(tr("Scroll to zoom and drag to pan. Click to select a value's row; double-click to see them all."));
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    axisRect()->setRangeDrag(Qt::Horizontal);
    axisRect()->setRangeZoom(Qt::Horizontal);
    labelTicks(xAxis, [](double index) {
        return index >= 0 && index == std::floor(index) ? qt(grouped(static_cast<std::uint64_t>(index))) : QString();
    });
    xAxis->ticker()->setTickCount(3);
    connect(xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this] { fetch(false); });
    connect(this, &Plot::mouseDoubleClick, this, &LinePlot::reset);
    connect(this, &Plot::mousePress, this, [this](const QMouseEvent* event) { m_pressedAt = event->pos(); });
    connect(this, &Plot::mouseRelease, this, [this](const QMouseEvent* event) {
        if (m_cells.empty() || (event->pos() - m_pressedAt).manhattanLength() > 3)
            return;
        const auto cellAt = [&](int x) {
            const double along =
                (xAxis->pixelToCoord(x) + 0.5 - static_cast<double>(m_shown.x)) / static_cast<double>(m_shown.columns);
            return m_cells[static_cast<std::size_t>(
                std::clamp(along * static_cast<double>(m_cells.size()), 0.0, static_cast<double>(m_cells.size() - 1)))];
        };
        OverviewCell cell = cellAt(event->pos().x());
        // A mark is hard to hit, so a click within a few pixels of it counts.
        for (int offset = -4; offset <= 4 && !cell.hasMismatch && !cell.hasNonFinite; ++offset)
            if (const OverviewCell near = cellAt(event->pos().x() + offset); near.hasMismatch || near.hasNonFinite)
                cell = near;
        m_source.pick(m_source.model.resultIndex(), cell.pick);
    });
}

void LinePlot::reset() {
    clearPlottables();
    m_cells.clear();
    update();
    const auto scalars = static_cast<double>(m_source.shownScalars().second);
    xAxis->setRange(-0.5 - scalars / 50, scalars * 1.02 - 0.5);
    fetch(true);
}

void LinePlot::fetch(bool fitsValues) {
    const std::uint64_t scalars = m_source.shownScalars().second;
    const auto within = [&](double index) {
        return static_cast<std::uint64_t>(std::clamp(index, 0.0, static_cast<double>(scalars)));
    };
    const std::uint64_t first = within(xAxis->range().lower), count = within(xAxis->range().upper + 2) - first;
    const OverviewRequest request{
        .width = scalars,
        .x = first,
        .y = m_source.snapshot(),
        .columns = count,
        .cellsAcross = std::min<std::uint64_t>(count, static_cast<std::uint64_t>(std::clamp(width(), 200, 4000)))};
    m_source.fetch(request,
                   [=, this](const Overview& overview) { display(request, overview, fitsValues || m_cells.empty()); });
}

void LinePlot::display(const OverviewRequest& request, const Overview& overview, bool fitsValues) {
    m_shown = request;
    m_cells = overview.cells;
    clearPlottables();
    QCPGraph *line = addSeries({}, 0), *wrong = addGraph(), *odd = addGraph();
    line->setPen(QPen(line->pen().color(), 1));
    line->setScatterStyle(request.columns <= 100 ? QCPScatterStyle(QCPScatterStyle::ssDisc, 5) : QCPScatterStyle());
    wrong->setScatterStyle({QCPScatterStyle::ssCross, QPen(colors().bad, 1.5), Qt::NoBrush, 7});
    odd->setScatterStyle({QCPScatterStyle::ssTriangleInverted, colors().warning, colors().warning, 8});
    const double margin = overview.high > overview.low ? (overview.high / 2 - overview.low / 2) / 6
                                                       : std::max(1.0, std::abs(overview.high) / 10);
    if (fitsValues || overview.high > overview.low)
        yAxis->setRange(overview.low - margin, overview.high + margin);
    for (std::size_t i = 0; i < m_cells.size(); ++i) {
        const OverviewCell& cell = m_cells[i];
        const std::uint64_t firstIndex = request.x + i * request.columns / m_cells.size();
        const auto x = static_cast<double>(firstIndex), pick = static_cast<double>(cell.pick % request.width);
        if (cell.low <= cell.high || cell.hasNonFinite) // else the cell has no value of the chosen lane
            line->addData(x, cell.low <= cell.high ? cell.low : NAN);
        if (cell.high > cell.low)
            line->addData(x + 1e-3, cell.high);
        if (cell.hasMismatch)
            wrong->addData(pick, cell.low > cell.high                       ? overview.high
                                 : std::abs(cell.low) > std::abs(cell.high) ? cell.low
                                                                            : cell.high);
        if (cell.hasNonFinite)
            odd->addData(pick, overview.high + margin / 2);
    }
    QStringList key;
    for (const auto& [graph, text] : {std::pair(wrong, tr("× mismatch")), {odd, tr("▼ NaN or infinite")}}) {
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setAdaptiveSampling(false);
        if (graph->dataCount() > 0)
            key.append(text);
    }
    xAxis->setLabel(key.join("    "));
    replot(rpQueuedReplot);
}

void LinePlot::paintEvent(QPaintEvent* event) {
    Plot::paintEvent(event);
    if (const auto picked = m_source.picked(); picked && !m_cells.empty() && *picked / m_shown.width == m_shown.y) {
        QPainter painter(this);
        painter.setClipRect(axisRect()->rect());
        painter.setPen(QPen(colors().text, 1, Qt::DashLine));
        const double x =
            std::clamp(xAxis->coordToPixel(static_cast<double>(*picked % m_shown.width)), -1.0, 1.0 * width());
        painter.drawLine(QLineF(x, 0, x, height()));
    }
}

Histogram::Histogram(const OverviewSource& source)
    : Plot("histogram", tr("How often each value occurs")), m_source(source) {
    setEmptyText(tr("Run to see how the values, or the errors, are spread."));
    xAxis->ticker()->setTickCount(4);
}

void Histogram::reset() {
    clearPlottables();
    update();
    const auto [firstScalar, scalars] = m_source.shownScalars();
    m_source.fetch({.x = firstScalar, .columns = scalars, .bins = 48}, [this](const Overview& overview) {
        const double each = overview.high > overview.low
                                ? (overview.high - overview.low) / static_cast<double>(overview.counts.size())
                                : std::max(1.0, std::abs(overview.low));
        const double first = overview.high > overview.low ? overview.low + each / 2 : overview.low;
        auto* bars = new QCPBars(xAxis, yAxis);
        bars->setWidth(each * 0.9);
        bars->setPen(colors().series[0]); // so that a bin of one among millions is still a line
        bars->setBrush(tint(colors().series[0], 0.5));
        for (std::size_t i = 0; i < overview.counts.size(); ++i)
            if (overview.counts[i] > 0)
                bars->addData(first + each * static_cast<double>(i), static_cast<double>(overview.counts[i]));
        xAxis->setLabel(overview.nonFinite > 0 ? tr("and %1 NaN or infinite").arg(qt(grouped(overview.nonFinite)))
                                               : QString());
        fitAndDraw();
    });
}

} // namespace clwb::ui
