#include "ui/memory/memory_page.h"

#include "core/authoring/memory_strategy.h"
#include "core/base/wording.h"
#include "core/plan/plan.h"
#include "ui/model/runner_thread.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"
#include "ui/style/plot.h"

#include <nlohmann/json.hpp>

namespace clwb::ui {

MemoryPage::MemoryPage(Workspace& workspace, Measurements& measurements)
    : m_workspace(workspace), m_measurements(measurements),
      m_plot(new Plot("memoryPlot", tr("Each strategy against the size"))),
      m_export(makeButton("exportMemory", "box-arrow-up", tr("Export"), tr("Save as CSV or JSON"))) {
    m_plot->setEmptyText(tr("Which flag should you use on this device?\n\nMeasure times the whole trip for each way of "
                            "making a buffer: create it, get the data in, "
                            "run a kernel that touches all of it, and get the result out. Drivers copy lazily, so "
                            "timing one call would mislead."));
    Plot::makeLogarithmic(m_plot->xAxis, 4,
                          [](double bytes) { return qt(bytesText(static_cast<std::uint64_t>(std::llround(bytes)))); });
    m_largest->setObjectName("largestSize");
    m_largest->setAccessibleName(tr("Largest size"));
    for (const std::uint64_t bytes :
         {usualLargestBytes / 16, usualLargestBytes / 4, usualLargestBytes, usualLargestBytes * 4})
        m_largest->addItem(tr("up to %1").arg(qt(bytesText(bytes))), static_cast<qulonglong>(bytes));
    m_largest->setCurrentIndex(2);
    m_measure->setAccessibleName(tr("What to plot"));
    m_measure->addItems({tr("as GB/s"), tr("as time")});
    for (QWidget* widget : std::initializer_list<QWidget*>{m_largest, m_measure, m_export})
        m_task->addWidget(widget);
    auto* body = new QHBoxLayout;
    body->setSpacing(12);
    body->addWidget(m_plot, 1);
    body->addWidget(makeAdvice());
    QVBoxLayout* column = makeColumn(this, true);
    column->addWidget(m_task);
    column->addLayout(body, 1);

    connect(m_task, &TaskBar::started, this, &MemoryPage::start);
    connect(&measurements, &Measurements::mustStop, m_task, &TaskBar::stopIfBusy);
    connect(m_task, &TaskBar::stopped, this, [this] {
        m_study.status = Status::Cancelled;
        finish();
    });
    connect(m_measure, &QComboBox::activated, this, &MemoryPage::showPlot);
    connect(m_export, &QToolButton::clicked, this, [this] {
        exportFile(this, tr("Export the measurements"), "memory", {tr("CSV (*.csv)"), tr("JSON (*.json)")},
                   [this](const QString& path) {
                       return path.endsWith(".json", Qt::CaseInsensitive) ? jsonText(toJson(m_study)) : m_study.csv();
                   });
    });
    connect(&workspace.document(), &Document::experimentChanged, this, whenVisible(this, [this] { showBuffers(); }));
    connect(&workspace.devices(), &Devices::changed, this, &MemoryPage::showAdvice);
    showBuffers();
}

MemoryPage::~MemoryPage() = default;

QWidget* MemoryPage::makeAdvice() {
    m_buffer->setObjectName("memoryBuffer");
    m_buffer->setAccessibleName(tr("Buffer"));
    m_buffer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_best->setObjectName("bestStrategy");
    m_findings->setObjectName("memoryFindings");
    m_apply->setObjectName("applyStrategy");
    auto* ranking = new ListView("strategies", tr("Strategies, the fastest first"));
    ranking->setModel(m_ranking);
    ranking->setEmptyText(tr("The strategies are ranked here for the buffer's size."));
    ranking->setFixedHeight((fontMetrics().height() + 8) * static_cast<int>(allStrategies.size() + 1) + 6);
    m_ranking->alignRight(1);
    auto* advice = new QWidget;
    advice->setFixedWidth(fontMetrics().horizontalAdvance('n') * 50);
    QVBoxLayout* column = makeColumn(advice, false);
    column->setSpacing(8);
    column->addLayout(makeRow({makeLabel(tr("For the buffer")), m_buffer}));
    column->addWidget(ranking);
    column->addWidget(m_best);
    column->addWidget(m_meaning);
    column->addLayout(makeRow({m_apply, nullptr}));
    column->addWidget(m_findings);
    column->addStretch();
    connect(m_buffer, &QComboBox::activated, this, &MemoryPage::showAdvice);
    connect(m_apply, &QPushButton::clicked, this, [this] {
        const Strategy best = bestPoint()->strategy;
        m_workspace.document().edit(m_apply->text(), [&](Experiment& experiment) {
            applyStrategy(experiment, m_buffer->currentText().toStdString(), best);
        });
    });
    return advice;
}

void MemoryPage::start() {
    if (m_runner)
        return;
    m_study = {};
    m_requests = MemoryStudy::requests(m_workspace.devices().currentSelector(), m_largest->currentData().toULongLong());
    m_runner = m_measurements.begin();
    showPlot();
    showAdvice();
    measureNext();
}

void MemoryPage::measureNext() {
    const MemoryRequest request = m_requests[m_study.points.size()];
    m_task->showBusy(tr("%1 at %2…").arg(titleOf(request.strategy), qt(bytesText(request.bytes))),
                     m_study.points.size(), m_requests.size());
    m_runner->submit(
        RunnerThread::Lane::Run,
        [request](Client& client, const CallOptions& options) { return client.measureMemory(request, options); },
        [this, request](MemoryReply answer) {
            if (m_study.add(request, std::move(answer)) && m_study.points.size() < m_requests.size())
                measureNext();
            else
                finish();
            showPlot();
            showAdvice();
        });
}

void MemoryPage::finish() {
    m_runner->dismiss();
    m_runner.release()->deleteLater();
    const auto failed = std::ranges::count_if(
        m_study.points, [](const MemoryPoint& point) { return !point.isGood() && !point.isUnsupported; });
    const QString device = m_study.devices.empty() ? QString() : qt(m_study.devices.front().name);
    m_task->showIdle(
        !m_study.diagnostics.empty()          ? qt(m_study.diagnostics.front().message)
        : m_study.status == Status::Cancelled ? tr("Stopped. %1").arg(device)
        : failed > 0
            ? tr("Measured on %1; %2 failed.").arg(device, qt(counted(static_cast<std::uint64_t>(failed), "point")))
            : tr("Measured on %1; all data verified.").arg(device));
}

void MemoryPage::showPlot() {
    const bool asRate = m_measure->currentIndex() == 0;
    m_plot->clearPlottables();
    m_plot->yAxis->setLabel(asRate ? tr("GB/s: the size over the whole trip's time. Higher is better")
                                   : tr("The whole trip's time. Lower is better"));
    Plot::makeLogarithmic(m_plot->yAxis, 10,
                          [asRate](double value) { return asRate ? QString::number(value) : qt(durationText(value)); });
    m_plot->legend->setVisible(true);
    m_plot->axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignBottom | Qt::AlignRight);
    for (const Strategy strategy : allStrategies) {
        QCPGraph* graph = m_plot->addSeries(titleOf(strategy), static_cast<std::size_t>(strategy));
        if (usesSvm(strategy)) // there are more strategies than colours
            graph->setPen(QPen(graph->pen().color(), graph->pen().widthF(), Qt::DashLine));
        for (const MemoryPoint& point : m_study.points)
            if (const auto bytes = static_cast<double>(point.bytes), time = static_cast<double>(point.tripNs);
                point.strategy == strategy && point.isGood())
                graph->addData(bytes, asRate ? bytes / time : time);
    }
    m_plot->fitAndDraw();
}

void MemoryPage::showBuffers() {
    const QString chosen = m_buffer->currentText();
    m_buffer->clear();
    for (const BufferSpec& buffer : m_workspace.experiment().buffers)
        if (!buffer.as<SubBufferSpec>())
            m_buffer->addItem(qt(buffer.name));
    m_buffer->setCurrentIndex(std::max(0, m_buffer->findText(chosen)));
    showAdvice();
}

std::optional<std::uint64_t> MemoryPage::chosenBytes() const {
    try {
        const Plan plan = planLayout(m_workspace.experiment(), m_workspace.checker().target());
        return plan.buffers[plan.requireBuffer(m_buffer->currentText().toStdString(), {})].sizeBytes();
    } catch (const Failure&) {
        return std::nullopt;
    }
}

const MemoryPoint* MemoryPage::bestPoint() const {
    const Experiment& experiment = m_workspace.experiment();
    const BufferSpec* buffer = experiment.findBuffer(m_buffer->currentText().toStdString());
    const auto bytes = chosenBytes();
    return buffer && bytes ? m_study.bestFor(*bytes, canBeSvm(experiment, *buffer)) : nullptr;
}

void MemoryPage::showAdvice() {
    const auto bytes = chosenBytes();
    const MemoryPoint* best = bestPoint();
    std::vector<MemoryPoint> points;
    std::ranges::copy_if(m_study.points, std::back_inserter(points),
                         [&](const MemoryPoint& point) { return best && point.bytes == best->bytes; });
    std::ranges::sort(points, {}, [](const MemoryPoint& point) { return std::pair(!point.isGood(), point.tripNs); });
    std::vector<TableModel::Row> rows;
    for (const MemoryPoint& point : points)
        rows.push_back({.cells = {titleOf(point.strategy),
                                  point.isGood()        ? qt(durationText(static_cast<double>(point.tripNs)))
                                  : point.isUnsupported ? tr("not on this device")
                                                        : tr("failed"),
                                  m_study.appearsZeroCopy(point.strategy) == true ? tr("zero-copy")
                                  : point.isUnsupported                           ? QString()
                                                                                  : qt(point.problem)},
                        .tip = meaningOf(point.strategy)});
    m_ranking->setRows(std::move(rows));
    m_export->setEnabled(!m_study.points.empty());
    m_findings->setText(m_study.points.empty() ? QString() : qt(m_study.findings()));
    m_best->setText(best ? tr("%1 has %2. At %3, the fastest is %4.")
                               .arg(m_buffer->currentText(), qt(bytesText(*bytes)), qt(bytesText(best->bytes)),
                                    titleOf(best->strategy))
                         : QString());
    m_apply->setVisible(best != nullptr);
    m_apply->setEnabled(false);
    m_meaning->setText(best ? meaningOf(best->strategy) : "");
    if (!best)
        return;
    const DeviceSummary* device = m_workspace.devices().ofQueue(0);
    m_apply->setText(tr("Apply the fastest"));
    if (device && *device != m_study.devices.front())
        return m_meaning->setText(tr("This was measured on another device than the chosen one: measure again."));
    try {
        Experiment applied = m_workspace.experiment();
        applyStrategy(applied, m_buffer->currentText().toStdString(), best->strategy);
        if (applied != m_workspace.experiment())
            m_apply->setEnabled(true);
        else
            m_apply->setText(tr("Applied"));
    } catch (const Failure& failure) {
        m_meaning->setText(qt(failure.what()));
    }
}

} // namespace clwb::ui
