#include "ui/tune/sizes_panel.h"

#include "core/base/wording.h"
#include "ui/model/strings.h"
#include "ui/style/plot.h"
#include "ui/style/theme.h"

#include <nlohmann/json.hpp>

namespace clwb::ui {
namespace {

QString sizeText(double size) {
    const int thousands = std::clamp(static_cast<int>(std::log2(size)) / 10, 0, 6);
    return QString::number(std::ldexp(size, -10 * thousands), 'g', 4) +
           QStringLiteral(" KMGTPE").mid(thousands, 1).trimmed();
}

void plotSweep(Plot& plot, const SizeSweep& sweep, bool asRate) {
    plot.clearPlottables();
    plot.clearItems();
    plot.xAxis->setLabel(qt(sweep.param));
    const QStringList names{QObject::tr("Kernel"), QObject::tr("With transfers"), QObject::tr("Host, one core")};
    const bool hasTimes =
        std::ranges::any_of(sweep.points, [](const SizePoint& point) { return point.run.time.has_value(); });
    for (int series = 0; series < names.size() && hasTimes; ++series) {
        QCPGraph* graph = plot.addSeries(names[series], static_cast<std::size_t>(series));
        for (const auto& [size, run] : sweep.points) {
            if (exitCodeOf(run.status) != 0 || !run.time)
                continue;
            const double time = series == 2 ? run.hostNs.value_or(0) : run.time->medianNs + series * run.transfersNs;
            if (time > 0 && (!asRate || run.bytes > 0))
                graph->addData(static_cast<double>(size), asRate ? run.bytes / time : time);
            if (asRate)
                plot.yAxis->setLabel(run.bytesAreEstimated ? QObject::tr("GB/s, estimated from the buffers")
                                                           : QObject::tr("GB/s"));
        }
        if (const auto from = series < 2 ? sweep.deviceWinsFrom(series == 1) : std::nullopt) {
            auto* mark = new QCPItemStraightLine(&plot);
            mark->point1->setCoords(static_cast<double>(*from), 1);
            mark->point2->setCoords(static_cast<double>(*from), 2);
            mark->setPen(QPen(graph->pen().color(), 1, Qt::DashLine));
        }
    }
    plot.fitAndDraw();
    // Over less than two doublings, the ticks would not be powers of two.
    if (const QCPRange sizes = plot.xAxis->range(); sizes.upper < 4 * sizes.lower)
        plot.xAxis->setRange(sizes.lower / 2, sizes.upper * 2);
}

} // namespace

SizesPanel::SizesPanel(Workspace& workspace, Measurements& measurements)
    : StudyPanel(
          workspace, measurements, "sweep", tr("Sweep"),
          tr("From which size is the device worth it? Sweep doubles a param until the runs get slow, and times the "
             "device against the host's expectations.")),
      m_times(new Plot("sweepTimes", tr("Time against the size"))),
      m_rates(new Plot("sweepRates", tr("GB/s against the size"))) {
    m_param->setObjectName("sweepParam");
    m_param->setAccessibleName(tr("Param to double"));
    m_param->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_task->addWidget(makeLabel(tr("Param to double")));
    m_task->addWidget(m_param);
    m_times->setEmptyText(tr("Time against the size. A dashed line marks where the device starts to win."));
    m_times->legend->setVisible(true);
    m_rates->setEmptyText(tr("GB/s against the size."));
    Plot::makeLogarithmic(m_times->yAxis, 10, [](double time) { return qt(durationText(time)); });
    Plot::makeLogarithmic(m_rates->yAxis, 10, [](double rate) { return QString::number(rate); });
    auto* plots = new QVBoxLayout;

    for (Plot* plot : {m_times, m_rates}) {
        Plot::makeLogarithmic(plot->xAxis, 2, sizeText);
        plots->addWidget(plot);
    }
    m_body->addLayout(plots, 1);
    connect(&workspace.document(), &Document::experimentChanged, this, &SizesPanel::showParams);
    showParams();
}

void SizesPanel::showParams() {
    const QString chosen = m_param->currentText();
    m_param->clear();
    for (const Named<Expr>* list : {&m_workspace.experiment().params, &m_workspace.experiment().defines})
        for (const auto& entry : *list)
            m_param->addItem(qt(entry.first));
    m_param->setCurrentIndex(std::max(0, m_param->findText(m_param->findText(chosen) < 0 ? "N" : chosen)));
}

void SizesPanel::start() {
    if (m_param->count() == 0)
        return m_task->showIdle(tr("There is no param to double: add one under Parameters, and use it in the sizes."));
    launch<SizeSweep>(
        [param = m_param->currentText().toStdString()](Client& client, Job job, const CallOptions& options,
                                                       const OnUpdate<SizeSweep>& onUpdate) {
            return sweepSizes(client, std::move(job), param, options, onUpdate);
        },
        [this](SizeSweep sweep) { showSweep(std::move(sweep)); });
}

void SizesPanel::showSweep(SizeSweep sweep) {
    m_sweep = std::move(sweep);
    std::vector<Status> statuses;
    for (const SizePoint& point : m_sweep.points)
        statuses.push_back(point.run.status);
    showTable(m_sweep.table(), statuses, m_sweep.findings());
    plotSweep(*m_times, m_sweep, false);
    plotSweep(*m_rates, m_sweep, true);
}

std::string SizesPanel::exported(bool asJson) const {
    return asJson ? jsonText(toJson(m_sweep)) : m_sweep.csv();
}

} // namespace clwb::ui
