#include "ui/plots/scatter_plot.h"

#include "core/base/wording.h"
#include "core/report/value_names.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

ScatterPlot::ScatterPlot(const OverviewSource& source) : Plot("scatter", tr("Elements as points")), m_source(source) {
    setToolTip(tr("Scroll to zoom and drag to pan. Click a point to select its row; double-click to see them all."));
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    for (QCPAxis* axis : {xAxis, yAxis})
        labelTicks(axis, [](double value) { return QString::number(value, 'g', 6); });
    for (const auto& [chooser, name, label] :
         {std::tuple(m_x, "scatterX", tr("Across")), {m_y, "scatterY", tr("Up")}}) {
        chooser->setObjectName(name);
        chooser->setAccessibleName(label);
        chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        chooser->setMinimumContentsLength(4);
        chooser->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        chooser->setMaximumWidth(200);
        connect(chooser, &QComboBox::activated, this, [this] { fetch(true); });
    }
    connect(this, &Plot::afterLayout, this, &ScatterPlot::equalizeScales);
    connect(this, &Plot::mouseWheel, this, [this] { m_isZoomed = true; });
    connect(this, &Plot::mouseDoubleClick, this, [this] { fetch(true); });
    connect(this, &Plot::mousePress, this, [this](const QMouseEvent* event) { m_pressedAt = event->pos(); });
    connect(this, &Plot::mouseRelease, this, [this](const QMouseEvent* event) {
        if ((event->pos() - m_pressedAt).manhattanLength() <= 3)
            pickNear(event->pos());
    });
}

QWidget* ScatterPlot::makeControls() {
    auto* controls = new QWidget;
    controls->setLayout(makeRow({makeLabel("x"), m_x, makeLabel("y"), m_y, nullptr}));
    for (QComboBox* chooser : {m_x, m_y})
        static_cast<QHBoxLayout*>(controls->layout())->setStretchFactor(chooser, 1);
    return controls;
}

/// A choice lasts while its name is there. At first, x is the table's result and y the lane or the array after it.
void ScatterPlot::listCoordinates() {
    const Result& shown = m_source.model.result();
    const std::vector<Result> arrays = shown.count > 0 ? m_source.runs.report()->arrays() : std::vector<Result>();
    m_coordinates.clear();
    QStringList names;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        const Result& array = arrays[i];
        for (unsigned lane = 0;
             lane < array.type.lanes && array.count == shown.count && array.snapshots == shown.snapshots; ++lane) {
            names.append(qt(array.name + laneName(array, lane)) +
                         (i < m_source.runs.report()->results.size() ? "" : tr(" (input)")));
            m_coordinates.push_back({names.back(), i, array.type.lanes, lane});
        }
    }
    qsizetype x = names.indexOf(m_x->currentText()), y = names.indexOf(m_y->currentText());
    const auto isShown = [&](qsizetype i) {
        return i >= 0 && m_coordinates[static_cast<std::size_t>(i)].array == m_source.model.resultIndex();
    };
    if (x < 0 || y < 0 || (!isShown(x) && !isShown(y))) {
        x = std::ranges::find(m_coordinates, m_source.model.resultIndex(), &Coordinate::array) - m_coordinates.begin();
        x -= x > 0 && (x + 1 == names.size() || names[x].endsWith('y')) ? 1 : 0;
        y = x + 1;
    }
    for (const auto& [chooser, index] : {std::pair(m_x, x), {m_y, y}}) {
        chooser->clear();
        chooser->addItems(names);
        chooser->setCurrentIndex(static_cast<int>(index));
    }
}

void ScatterPlot::reset() {
    clearPlottables();
    m_points.clear();
    listCoordinates();
    setEmptyText(m_source.model.result().count == 0 ? tr("Run to see particles as points.")
                 : m_coordinates.size() < 2 ? tr("Points need two lanes, two fields, or two buffers of one length.")
                                            : QString());
    update();
    fetch(true);
}

/// Of more elements than can be drawn, runs of them are taken at even distances.
void ScatterPlot::fetch(bool fitsAxes) {
    constexpr std::uint64_t mostRuns = 64, elementsInRun = 512;
    if (m_x->currentIndex() < 0 || m_y->currentIndex() < 0)
        return;
    const std::uint64_t elements = Nesting(m_source.model.result()).elementsInSnapshot(),
                        runs = std::min(mostRuns, (elements + elementsInRun - 1) / elementsInRun);
    std::vector<OverviewRequest> requests;
    for (std::uint64_t run = 0; run < runs; ++run) {
        const std::uint64_t first = run * elements / runs,
                            count = std::min(elementsInRun, (run + 1) * elements / runs - first);
        for (const QComboBox* chooser : {m_x, m_y}) {
            const Coordinate& coordinate = m_coordinates[static_cast<std::size_t>(chooser->currentIndex())];
            requests.push_back({.result = coordinate.array,
                                .series = m_source.series(),
                                .width = elements,
                                .lanes = coordinate.lanes,
                                .x = first,
                                .y = m_source.snapshot(),
                                .columns = count,
                                .cellsAcross = count,
                                .onlyLane = coordinate.lane});
        }
    }
    m_source.fetchAll(requests, [=, this](const std::vector<Overview>& overviews) {
        display(requests, overviews, fitsAxes || m_points.empty());
    });
}

void ScatterPlot::display(const std::vector<OverviewRequest>& requests, const std::vector<Overview>& overviews,
                          bool fitsAxes) {
    clearPlottables();
    m_points.clear();
    std::array<QVector<QCPCurveData>, 2> rightAndWrong;
    std::uint64_t nonFinite = 0;
    for (std::size_t run = 0; run + 1 < overviews.size(); run += 2) {
        for (std::size_t i = 0; i < std::min(overviews[run].cells.size(), overviews[run + 1].cells.size()); ++i) {
            const OverviewCell &x = overviews[run].cells[i], &y = overviews[run + 1].cells[i];
            if (x.hasNonFinite || y.hasNonFinite) {
                ++nonFinite;
                continue;
            }
            m_points.push_back({{x.low, y.low}, x.pick / requests[run].lanes});
            rightAndWrong[x.hasMismatch || y.hasMismatch ? 1 : 0].append(
                {static_cast<double>(m_points.size()), x.low, y.low});
        }
    }
    const double size = m_points.size() > 5000 ? 2 : m_points.size() > 300 ? 3 : 5;
    const std::array styles{QCPScatterStyle(QCPScatterStyle::ssDisc, colors().series[0], size),
                            QCPScatterStyle(QCPScatterStyle::ssCross, QPen(colors().bad, 1.5), Qt::NoBrush, size + 3)};
    for (std::size_t kind = 0; kind < styles.size(); ++kind) {
        auto* points = new QCPCurve(xAxis, yAxis);
        points->setLineStyle(QCPCurve::lsNone);
        points->setScatterStyle(styles[kind]);
        points->data()->set(rightAndWrong[kind], true);
    }
    QStringList notes;
    if (const std::uint64_t taken = m_points.size() + nonFinite; taken < requests[0].width)
        notes.append(tr("a sample of %1 of %2").arg(qt(grouped(taken)), qt(grouped(requests[0].width))));
    if (!rightAndWrong[1].isEmpty())
        notes.append(tr("× mismatch"));
    if (nonFinite > 0)
        notes.append(tr("%1 NaN or infinite, not drawn").arg(qt(grouped(nonFinite))));
    xAxis->setLabel(notes.join("    "));
    m_isZoomed = m_isZoomed && !fitsAxes;
    if (fitsAxes)
        return fitAndDraw();
    // The axes only grow from snapshot to snapshot, so that the points are seen to move. After a zoom they stay.
    if (!m_isZoomed)
        for (int i = 0; i < plottableCount(); ++i)
            plottable(i)->rescaleAxes(true);
    replot(rpQueuedReplot);
}

/// Ranges of about one size are taken for positions, so that a circle looks round. Others keep their own scales.
void ScatterPlot::equalizeScales() {
    if (m_points.empty() || m_isZoomed || axisRect()->width() <= 0 || axisRect()->height() <= 0)
        return;
    const double across = xAxis->range().size() / axisRect()->width(),
                 up = yAxis->range().size() / axisRect()->height();
    if (const double ratio = std::max(across / up, up / across); ratio > 1.01 && ratio < 8) {
        (across < up ? xAxis : yAxis)->scaleRange(ratio);
        replot(rpQueuedReplot); // for the ticks
    }
}

void ScatterPlot::pickNear(QPoint pixel) {
    const auto distance = [&](const Point& point) {
        return (QPointF(xAxis->coordToPixel(point.at.x()), yAxis->coordToPixel(point.at.y())) - pixel)
            .manhattanLength();
    };
    const auto nearest = std::ranges::min_element(m_points, {}, distance);
    if (nearest != m_points.end() && distance(*nearest) <= 12)
        m_source.pick(m_source.model.resultIndex(), nearest->element * m_source.model.result().type.lanes);
}

void ScatterPlot::paintEvent(QPaintEvent* event) {
    Plot::paintEvent(event);
    const auto picked = m_source.picked();
    if (!picked || m_points.empty())
        return;
    // The same particle is marked in every snapshot.
    const std::uint64_t elements = Nesting(m_source.model.result()).elementsInSnapshot();
    const auto point = std::ranges::find(m_points, *picked / m_source.model.result().type.lanes % elements,
                                         [elements](const Point& each) { return each.element % elements; });
    if (point == m_points.end())
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(axisRect()->rect());
    painter.setPen(QPen(colors().text, 1.5));
    painter.drawEllipse(QPointF(xAxis->coordToPixel(point->at.x()), yAxis->coordToPixel(point->at.y())), 6, 6);
}

} // namespace clwb::ui
