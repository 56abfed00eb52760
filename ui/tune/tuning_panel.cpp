#include "ui/tune/tuning_panel.h"

#include "core/base/text.h"
#include "core/expr/expression.h"
#include "core/studies/best_values.h"
#include "ui/forms/value_fields.h"
#include "ui/model/strings.h"
#include "ui/profile/comparison_dialog.h"
#include "ui/tune/tune_charts.h"
#include "ui/tune/tune_map.h"

#include <QTabWidget>
#include <nlohmann/json.hpp>

namespace clwb::ui {
namespace {

/// The defines and params, and also names in `tune` that no longer exist, so that the user can clear their values.
QStringList tunableNames(const Experiment& experiment) {
    QStringList names;
    for (const Named<Expr>* list : {&experiment.defines, &experiment.params})
        for (const auto& entry : *list)
            names.append(qt(entry.first));
    for (const auto& entry : experiment.tune)
        names.append(qt(entry.first));
    names.removeDuplicates();
    return names;
}

Binding<std::string> bindValues(const std::string& name) {
    return {[name](const Experiment& experiment) {
                const std::vector<Expr>* values = findNamed(experiment.tune, name);
                return values ? joined(*values) : std::string();
            },
            [name](Experiment& experiment, const std::string& text) {
                std::vector<Expr> values = splitAtCommas(text);
                std::erase(values, "");
                if (values.empty())
                    std::erase_if(experiment.tune, [&](const auto& entry) { return entry.first == name; });
                else if (std::vector<Expr>* old = findNamed(experiment.tune, name))
                    *old = values;
                else
                    experiment.tune.emplace_back(name, values);
            }};
}

} // namespace

TuningPanel::TuningPanel(Workspace& workspace, Measurements& measurements)
    : StudyPanel(workspace, measurements, "tune", tr("Tune"),
                 tr("Press Tune to try every combination of the values on the left, or with none, each local size. "
                    "Every point is "
                    "checked, and a wrong one cannot win.")),
      m_map(new TuneMap(m_tuning)), m_progress(new Plot("tuneProgress", tr("The best time so far"))),
      m_influences(new Plot("tuneInfluences", tr("Which values matter"))) {
    m_save->setObjectName("saveBest");
    m_save->setToolTip(tr("Put this device's best values into a header or a JSON file, beside those of other devices"));
    m_apply->setObjectName("applyBest");
    m_compare->setObjectName("comparePoints");
    m_compare->setToolTip(tr("Profile two selected points side by side, or else the selected or the best point and the "
                             "experiment as it is"));
    m_task->addWidget(m_compare);
    m_task->addWidget(m_apply);
    m_task->addWidget(m_save);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_body->insertWidget(0, makeForm());
    m_body->setStretch(1, 5);
    m_body->addWidget(makeCharts(), 4);
    connect(m_apply, &QPushButton::clicked, this, &TuningPanel::applyBest);
    connect(m_save, &QPushButton::clicked, this, &TuningPanel::saveBest);
    connect(m_compare, &QPushButton::clicked, this, &TuningPanel::compareSelected);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TuningPanel::enableCompare);
    connect(&workspace.document(), &Document::experimentChanged, this, &TuningPanel::showApplied);
    connect(m_map, &TuneMap::clicked, this, [this](std::size_t point) {
        const std::vector<std::size_t> ranking = m_tuning.ranking();
        m_table->setCurrentIndex(
            m_table->model()->index(static_cast<int>(std::ranges::find(ranking, point) - ranking.begin()), 0));
    });
    showApplied();
    enableCompare();
}

QWidget* TuningPanel::makeForm() {
    auto* form = new Form(m_workspace, [] { return std::optional<std::string>(""); });
    form->rows().setContentsMargins({});
    form->rows().addRow(makeLabel(tr("Values to try"), LabelRole::Heading));
    auto* fields = new QWidget;
    QVBoxLayout* column = makeColumn(fields, false);
    column->setSpacing(3);
    form->rows().addRow(fields);
    form->onRefresh(fields, [=, this] {
        const QStringList names = tunableNames(m_workspace.experiment());
        if (fields->property("names") == names)
            return;
        fields->setProperty("names", names);
        for (QWidget* old : fields->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            old->hide();
            old->deleteLater(); // this refresh may come from an edit in that very field
        }
        if (names.isEmpty())
            column->addWidget(
                makeLabel(tr("There is no param or define, so the local size is swept."), LabelRole::Hint));
        for (const QString& name : names) {
            const Binding<std::string> binding = bindValues(name.toStdString());
            QLineEdit* field =
                form->text("tune/" + name, tr("Values of %1").arg(name), binding, tr("as it is; or 8, 16, 32"));
            field->setText(qt(binding.get(m_workspace.experiment())));
            column->addWidget(makeLabel(name));
            column->addWidget(field);
        }
    });
    form->rows().addRow(makeLabel(tr("Only where")));
    form->rows().addRow(form->text("constraints", tr("Constraints"),
                                   bindList([](Experiment& experiment) -> auto& { return experiment.constraints; }),
                                   tr("such as X * Y <= 256")));
    form->rows().addRow(makeLabel(tr("Search"), LabelRole::Heading));
    m_runners->setObjectName("tuneRunners");
    m_runners->setAccessibleName(tr("Devices to use"));
    m_runners->setToolTip(
        tr("Spread the sweep over devices of the chosen one's model, on this machine and on the remote "
           "hosts. For a scheduler's command, it is the number of jobs."));
    m_runners->setRange(1, 256);
    form->addRow(tr("Devices to use"), {m_runners});
    m_resumes->setObjectName("tuneResumes");
    m_resumes->setChecked(true);
    form->rows().addRow(m_resumes);
    QWidget* scrolling = makeScrolling(form);
    scrolling->setFixedWidth(fontMetrics().horizontalAdvance('n') * 28);
    return scrolling;
}

QWidget* TuningPanel::makeCharts() {
    m_progress->setEmptyText(tr("The best time so far, as the search goes on."));
    m_progress->legend->setVisible(true);
    m_progress->axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignRight);
    Plot::makeLogarithmic(m_progress->yAxis, 2, [](double time) { return qt(durationText(time)); });
    Plot::labelTicks(m_progress->xAxis,
                     [](double seconds) { return seconds < 0 ? QString() : tr("%1 s").arg(seconds); });
    m_influences->setEmptyText(tr("With two or more things to tune, a bar for each shows how much it matters."));
    m_influences->xAxis->setLabel(tr("% of the times' spread that it explains alone"));
    auto* views = new QTabWidget;
    views->setAccessibleName(tr("Charts of the sweep"));
    views->addTab(m_map, tr("Map"));
    views->addTab(m_influences, tr("What matters"));
    auto* charts = new QWidget;
    QVBoxLayout* column = makeColumn(charts, false);
    column->setSpacing(6);
    column->addWidget(m_progress, 2);
    column->addWidget(views, 3);
    return charts;
}

std::vector<OtherRunner> TuningPanel::otherRunners() const {
    Devices& devices = m_workspace.devices();
    const auto wanted = static_cast<std::size_t>(m_runners->value());
    const RunnerCommand own = devices.commandFor(devices.host());
    if (own.isScheduled || !devices.current())
        return otherRunnersOn({own}, wanted);
    std::vector<OtherRunner> runners;
    const auto addTwinsOn = [&](const std::string& host, const std::optional<DeviceListing>& listing) {
        const bool isFirst = host == devices.host();
        const auto twins =
            std::ranges::count_if(listing.value_or(DeviceListing()).devices(), [&](const DeviceSummary& device) {
                return device.isSameModelAs(devices.onHost()[*devices.current()]);
            });
        for (std::size_t twin = 0; std::cmp_less(twin + (isFirst ? 1 : 0), twins) && runners.size() + 1 < wanted;
             ++twin)
            runners.push_back({devices.commandFor(host), twin, isFirst});
    };
    addTwinsOn({}, devices.listing());
    for (const RemoteHosts::Host& host : devices.remoteHosts().all())
        if (!host.name.starts_with(viaPrefix))
            addTwinsOn(host.name, host.listing);
    if (runners.size() + 1 < wanted) // the sweep then says that there is no further device
        runners.push_back({own, SIZE_MAX, true});
    return runners;
}

void TuningPanel::start() {
    launch<Tuning>(
        [effort = TuneEffort{.others = otherRunners(), .startsAfresh = !m_resumes->isChecked()}](
            Client& client, Job job, const CallOptions& options, const OnUpdate<Tuning>& onUpdate) {
            return tune(client, std::move(job), effort, options, onUpdate);
        },
        [this](Tuning tuning) { showTuning(std::move(tuning)); });
}

void TuningPanel::saveBest() {
    exportFile(this, tr("Save the best values"), m_workspace.document().name() + "-best",
               {tr("Header (*.h)"), tr("JSON (*.json)")},
               [tuning = m_tuning](const QString& path) { return withBestValues(path.toStdString(), tuning); });
}

void TuningPanel::showTuning(Tuning tuning) {
    m_tuning = std::move(tuning);
    std::vector<Status> statuses;
    for (const std::size_t index : m_tuning.ranking())
        statuses.push_back(m_tuning.points[index].run.status);
    showTable(m_tuning.table(), statuses, m_tuning.findings());
    m_map->update();
    plotProgress(*m_progress, m_tuning);
    plotInfluences(*m_influences, m_tuning);
    showApplied();
    enableCompare();
}

void TuningPanel::enableCompare() {
    const qsizetype selected = m_table->selectionModel()->selectedRows().size();
    m_compare->setEnabled(!isBusy() && selected <= 2 && (selected > 0 || m_tuning.best()));
}

void TuningPanel::compareSelected() {
    const std::vector<std::size_t> ranking = m_tuning.ranking();
    const auto variantAt = [&](std::size_t rank) {
        const TuneValues& values = m_tuning.points[ranking[rank]].values;
        Variant variant = Variant::current(m_workspace.document());
        variant.name = clwb::valuesText(values);
        applyValues(variant.experiment, values, m_tuning.step);
        return variant;
    };
    std::set<std::size_t> ranks;
    for (const QModelIndex& row : m_table->selectionModel()->selectedRows())
        ranks.insert(static_cast<std::size_t>(row.row()));
    if (ranks.empty())
        ranks.insert(0);
    std::vector<Variant> variants; // the slower first, so that the summary tells what the faster gains
    const bool canApply = attempt(this, tr("Cannot compare"), [&] {
        if (ranks.size() == 1 && ranking.size() > 1 && variantAt(*ranks.begin()).experiment == m_workspace.experiment())
            ranks.insert(ranks.contains(0) ? 1 : 0);
        variants = {ranks.size() > 1 ? variantAt(*ranks.rbegin()) : Variant::current(m_workspace.document()),
                    variantAt(*ranks.begin())};
    });
    if (canApply)
        showSideBySide(this, m_workspace, m_measurements, {variants[0], variants[1]}, m_tuning.step);
}

void TuningPanel::showApplied() {
    const TunePoint* best = isBusy() ? nullptr : m_tuning.best();
    Experiment applied = m_workspace.experiment();
    try {
        if (best)
            applyValues(applied, best->values, m_tuning.step);
    } catch (const Failure&) {
        best = nullptr;
    }
    m_save->setEnabled(!isBusy() && exitCodeOf(m_tuning.status) == 0 && m_tuning.best());
    m_apply->setEnabled(best && !isOutOfDate() && applied != m_workspace.experiment());
    m_apply->setText(best && applied == m_workspace.experiment() ? tr("Applied") : tr("Apply best"));
}

void TuningPanel::applyBest() {
    m_table->setFocus(); // the button is about to be disabled
    editAndStayCurrent(tr("Apply best"), [this](Experiment& experiment) {
        applyValues(experiment, m_tuning.best()->values, m_tuning.step);
    });
}

std::string TuningPanel::exported(bool asJson) const {
    return asJson ? jsonText(toJson(m_tuning)) : m_tuning.csv();
}

} // namespace clwb::ui
