#include "ui/tune/tune_charts.h"

#include "core/base/wording.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <cmath>
#include <numeric>

namespace clwb::ui {

void plotProgress(Plot& plot, const Tuning& tuning) {
    plot.clearPlottables();
    plot.update();
    if (!tuning.best())
        return;
    QCPGraph *tried = plot.addSeries(QObject::tr("Tried"), 5), *best = plot.addSeries(QObject::tr("Best so far"), 0);
    tried->setLineStyle(QCPGraph::lsNone);
    tried->setScatterStyle({QCPScatterStyle::ssDisc, 4});
    best->setLineStyle(QCPGraph::lsStepLeft);
    best->setScatterStyle({});
    double bestNs = HUGE_VAL;
    for (const TunePoint& point : tuning.points) {
        if (!point.run.counts())
            continue;
        bestNs = std::min(bestNs, point.run.time->medianNs);
        tried->addData(point.atSeconds, point.run.time->medianNs);
        best->addData(point.atSeconds, bestNs);
    }
    if (tuning.untuned.time) {
        QCPGraph* untuned =
            plot.addSeries(QObject::tr("Untuned: %1").arg(qt(durationText(tuning.untuned.time->medianNs))), 1);
        untuned->setPen(QPen(untuned->pen().color(), 1.5, Qt::DashLine));
        untuned->setScatterStyle({});
        for (const double seconds : {0.0, tuning.points.back().atSeconds})
            untuned->addData(seconds, tuning.untuned.time->medianNs);
    }
    plot.fitAndDraw();
    // The axis is logarithmic, and the legend takes its top third.
    const QCPRange times = plot.yAxis->range();
    plot.yAxis->setRangeUpper(times.upper * std::pow(times.upper / times.lower, 0.6));
}

void plotInfluences(Plot& plot, const Tuning& tuning) {
    plot.clearPlottables();
    plot.update();
    const std::vector<double> shares = tuning.influences();
    if (shares.size() < 2 || std::ranges::max(shares) == 0)
        return;
    std::vector<std::size_t> axes(shares.size());
    std::iota(axes.begin(), axes.end(), 0);
    std::ranges::stable_sort(axes, {}, [&](std::size_t axis) { return shares[axis]; });
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    auto* bars = new QCPBars(plot.yAxis, plot.xAxis);
    bars->setPen(Qt::NoPen);
    bars->setBrush(tint(colors().series[0], 0.7));
    bars->setWidth(0.6);
    for (double row = 0; const std::size_t axis : axes) {
        names->addTick(row, qt(tuning.axes[axis].first));
        bars->addData(row++, 100 * shares[axis]);
    }
    plot.yAxis->setTicker(names);
    plot.yAxis->setRange(-0.6, static_cast<double>(axes.size()) - 0.4);
    plot.xAxis->setRange(0, 104);
    plot.replot(QCustomPlot::rpQueuedReplot);
}

} // namespace clwb::ui
