#include "ui/tune/tuning_panel.h"

#include "core/base/text.h"
#include "core/expr/expression.h"
#include "ui/forms/value_fields.h"
#include "ui/model/strings.h"
#include "ui/profile/comparison_dialog.h"
#include "ui/tune/tune_map.h"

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
      m_map(new TuneMap(m_tuning)) {
    m_apply->setObjectName("applyBest");
    m_compare->setObjectName("comparePoints");
    m_compare->setToolTip(tr("Profile two selected points side by side, or one and the experiment as it is"));
    m_task->addWidget(m_compare);
    m_task->addWidget(m_apply);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_body->insertWidget(0, makeForm());
    m_body->setStretch(1, 5);
    m_body->addWidget(m_map, 4);
    connect(m_apply, &QPushButton::clicked, this, &TuningPanel::applyBest);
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
    form->addRow(tr("Only where"),
                 {form->text("constraints", tr("Constraints"),
                             bindList([](Experiment& experiment) -> auto& { return experiment.constraints; }),
                             tr("such as X * Y <= 256"))});
    QWidget* scrolling = makeScrolling(form);
    scrolling->setFixedWidth(fontMetrics().horizontalAdvance('n') * 28);
    return scrolling;
}

void TuningPanel::start() {
    launch<Tuning>([](Client& client, Job job, const CallOptions& options,
                      const OnUpdate<Tuning>& onUpdate) { return tune(client, std::move(job), {}, options, onUpdate); },
                   [this](Tuning tuning) { showTuning(std::move(tuning)); });
}

void TuningPanel::showTuning(Tuning tuning) {
    m_tuning = std::move(tuning);
    std::vector<Status> statuses;
    for (const std::size_t index : m_tuning.ranking())
        statuses.push_back(m_tuning.points[index].run.status);
    showTable(m_tuning.table(), statuses, m_tuning.findings());
    m_map->update();
    showApplied();
    enableCompare();
}

void TuningPanel::enableCompare() {
    const qsizetype selected = m_table->selectionModel()->selectedRows().size();
    m_compare->setEnabled(!isBusy() && (selected == 1 || selected == 2));
}

void TuningPanel::compareSelected() {
    std::vector<Variant> variants;
    const std::vector<std::size_t> ranking = m_tuning.ranking();
    QModelIndexList rows = m_table->selectionModel()->selectedRows();
    std::sort(rows.rbegin(), rows.rend()); // the slower first, so that the summary tells what the faster gains
    const bool canApply = attempt(this, tr("Cannot compare"), [&] {
        for (const QModelIndex& row : rows) {
            const TuneValues& values = m_tuning.points[ranking[static_cast<std::size_t>(row.row())]].values;
            variants.push_back(Variant::current(m_workspace.document()));
            variants.back().name = clwb::valuesText(values);
            applyValues(variants.back().experiment, values, m_tuning.step);
        }
    });
    if (!canApply)
        return;
    if (variants.size() == 1)
        variants.insert(variants.begin(), Variant::current(m_workspace.document()));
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
