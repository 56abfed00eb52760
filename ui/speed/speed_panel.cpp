#include "ui/speed/speed_panel.h"

#include "core/base/wording.h"
#include "core/report/roofline.h"
#include "ui/model/runner_thread.h"
#include "ui/model/strings.h"
#include "ui/style/plot.h"
#include "ui/style/theme.h"

namespace clwb::ui {
namespace {

QString nanosecondsText(std::optional<std::int64_t> time) {
    return qt(durationText(static_cast<double>(time.value_or(0))));
}

QString factsOf(const Report& report, const KernelTiming& kernel) {
    QStringList facts{QObject::tr("Median %1, least %2, spread ±%3, from %4 after %5")
                          .arg(nanosecondsText(kernel.medianNs), nanosecondsText(kernel.minNs),
                               nanosecondsText(kernel.deviationNs), qt(counted(kernel.samples, "sample")),
                               qt(counted(kernel.warmUps, "warm-up")))};
    facts += qt(ratesOf(kernel));
    if (const std::string share = shareText(report, kernel); !share.empty())
        facts += qt(share);
    if (kernel.noisy)
        facts += QObject::tr("noisy: close other programs, or give the kernel more work");
    return facts.join(" · ");
}

} // namespace

SpeedPanel::SpeedPanel(RunController& runs, Measurements& measurements, Devices& devices)
    : m_runs(runs), m_measurements(measurements), m_devices(devices),
      m_samples(new Plot("samples", tr("The time of each sample"))), m_roofline(new Plot("roofline", tr("Roofline"))) {
    m_kernel->setObjectName("timedKernel");
    m_kernel->setAccessibleName(tr("Launch"));
    m_kernel->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_facts->setObjectName("speedFacts");
    m_samples->setEmptyText(tr("Run, and each timing sample is plotted here."));
    m_samples->xAxis->setLabel(tr("Sample"));
    Plot::labelTicks(m_samples->yAxis, [](double time) { return qt(durationText(time)); });
    m_samples->yAxis->ticker()->setTickCount(3);

    m_roofline->yAxis->setLabel(tr("GFLOP/s"));
    for (QCPAxis* axis : {m_roofline->xAxis, m_roofline->yAxis})
        Plot::makeLogarithmic(axis, 10, [](double value) { return QString::number(value); });
    QHBoxLayout* top = makeRow({m_kernel, m_facts});
    top->setStretch(1, 1);
    QVBoxLayout* column = makeColumn(this, true);
    column->addLayout(top);
    column->addLayout(makeRow({m_samples, m_roofline}), 1);
    column->addWidget(m_task);

    const auto update = whenVisible(this, [this] { refresh(); });
    connect(&runs, &RunController::reportChanged, this, update);
    connect(&runs, &RunController::timingChanged, this, update);
    connect(&runs, &RunController::outOfDateChanged, this, update);
    connect(m_kernel, &QComboBox::activated, this, update);
    connect(m_task, &TaskBar::started, this, &SpeedPanel::measureCeilings);
    connect(m_task, &TaskBar::stopped, this, [this] { m_runner->stop(RunnerThread::Lane::Run); });
    connect(&measurements, &Measurements::mustStop, m_task, &TaskBar::stopIfBusy);
    refresh();
}

SpeedPanel::~SpeedPanel() = default;

void SpeedPanel::refresh() {
    static const Report none;
    const Report& report = m_runs.report() ? *m_runs.report() : none;
    QStringList names;
    for (const KernelTiming& kernel : report.kernels)
        names.append(tr("%1: %2").arg(kernel.step).arg(qt(kernel.name)));
    if (m_kernel->property("names") != names) {
        m_kernel->setProperty("names", names);
        m_kernel->clear();
        m_kernel->addItems(names);
    }
    m_kernel->setVisible(names.size() > 1);
    const KernelTiming* kernel =
        names.isEmpty() ? nullptr : &report.kernels[static_cast<std::size_t>(m_kernel->currentIndex())];
    showSamples(report, kernel && kernel->medianNs ? kernel : nullptr);
    showRoofline(report);
    if (!m_runner)
        showCeilings();
}

void SpeedPanel::showSamples(const Report& report, const KernelTiming* kernel) {
    m_facts->setText(!kernel ? QString()
                             : (m_runs.isOutOfDate() ? tr("Out of date. ") : "") + factsOf(report, *kernel));
    m_samples->clearPlottables();
    if (kernel) {
        QCPGraph* samples = m_samples->addSeries({}, 0);
        samples->setLineStyle(QCPGraph::lsNone);
        samples->setScatterStyle({QCPScatterStyle::ssDisc, 4});
        const double stride = static_cast<double>(kernel->samples) / static_cast<double>(kernel->seriesNs.size());
        for (std::size_t k = 0; k < kernel->seriesNs.size(); ++k)
            samples->addData(std::floor(static_cast<double>(k) * stride) + 1, static_cast<double>(kernel->seriesNs[k]));
        QCPGraph* median = m_samples->addSeries({}, 1);
        median->setScatterStyle({});
        for (const std::size_t end : {std::size_t{0}, kernel->samples})
            median->addData(static_cast<double>(end), static_cast<double>(*kernel->medianNs));
    }
    m_samples->fitAndDraw();
    // A few outliers would otherwise flatten the rest, and a tight scale would make a steady kernel look wild.
    if (const auto median = static_cast<double>(kernel ? *kernel->medianNs : 0); median > 0)
        m_samples->yAxis->setRange(0, std::clamp(m_samples->yAxis->range().upper, 1.3 * median, 5 * median));
}

void SpeedPanel::showRoofline(const Report& report) {
    m_roofline->clearPlottables();
    m_roofline->clearItems();
    m_roofline->setEmptyText(
        !report.ceilings
            ? tr("Run, and measure the device's ceilings once, to see the kernel under its roofline.")
            : tr("The roofline needs a launch's FLOPs: give them under Steps, or let Profile count them."));
    double least = HUGE_VAL, most = 0;
    for (const KernelTiming& kernel : report.kernels) {
        if (!report.ceilings || kernel.flops <= 0 || kernel.bytes == 0 || kernel.medianNs <= 0 ||
            report.queues[kernel.queue].device != 0)
            continue;
        const double intensity = *kernel.flops / static_cast<double>(kernel.bytes);
        const double rate = *kernel.flops / static_cast<double>(*kernel.medianNs);
        m_roofline->addSeries({}, 1)->addData(intensity, rate);
        auto* label = new QCPItemText(m_roofline);
        label->setText(qt(kernel.name));
        label->setColor(colors().text);
        label->setPadding({0, 0, 0, 5});
        label->setPositionAlignment(Qt::AlignHCenter | Qt::AlignBottom);
        label->position->setCoords(intensity, rate);
        m_roofline->xAxis->setLabel(kernel.bytesAreEstimated ? tr("FLOP for each byte (estimated)")
                                    : kernel.bytesAreCounted || kernel.flopsAreCounted
                                        ? tr("FLOP for each byte (counted)")
                                        : tr("FLOP for each byte"));
        least = std::min(least, intensity);
        most = std::max(most, intensity);
    }
    if (most > 0) {
        const Ceilings& ceilings = *report.ceilings;
        const double ridge = ceilings.flopsPerNs / ceilings.bytesPerNs;
        QCPGraph* roof = m_roofline->addSeries({}, 0);
        roof->setScatterStyle({});

        for (const double intensity : {std::min(least, ridge) / 8, ridge, std::max(most, ridge) * 8})
            roof->addData(intensity, std::min(ceilings.flopsPerNs, intensity * ceilings.bytesPerNs));
    }
    m_roofline->fitAndDraw();
}

void SpeedPanel::showCeilings(const QString& problem) {
    const std::optional<Report>& report = m_runs.report();
    m_task->showIdle(!problem.isEmpty()           ? problem
                     : report && report->ceilings ? qt(ceilingsText(*report->ceilings))
                                                  : tr("It takes a few seconds, once for each device."));
}

void SpeedPanel::measureCeilings() {
    if (m_runner)
        return;
    m_runner = m_measurements.begin();
    m_task->showBusy(tr("starting…"), 0, 0);
    m_runner->submit(
        RunnerThread::Lane::Run,
        [device = m_devices.currentSelector()](Client& client, const CallOptions& options) {
            return client.measureCeilings(device, options);
        },
        [this](const CeilingsReply& measured) {
            m_runner.release()->deleteLater();
            if (measured.ceilings)
                m_runs.takeCeilings(measured);
            showCeilings(
                qt(measured.ceilings ? ceilingsText(*measured.ceilings) : measured.diagnostics.front().message));
        },
        [this](const Progress& progress) {
            m_task->showBusy(qt(progress.stage) + "…", static_cast<std::size_t>(100 * progress.fraction.value_or(0)),
                             100);
        });
}

} // namespace clwb::ui
