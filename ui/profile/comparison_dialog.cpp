#include "ui/profile/comparison_dialog.h"

#include "core/profile/profile_text.h"
#include "core/studies/variant_comparison.h"
#include "ui/model/measurements.h"
#include "ui/model/runner_thread.h"
#include "ui/model/strings.h"
#include "ui/model/table_model.h"
#include "ui/model/workspace.h"
#include "ui/profile/launch_chooser.h"
#include "ui/style/task_bar.h"
#include "ui/style/theme.h"

#include <QDialog>
#include <QHeaderView>
#include <QIdentityProxyModel>

namespace clwb::ui {
namespace {

constexpr const char* comparisonName = "variantComparison";

/// Greys the rows in which the two variants agree, so that the differences stand out.
class DifferenceHighlighter : public QIdentityProxyModel {
public:
    using QIdentityProxyModel::QIdentityProxyModel;

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::ForegroundRole && index.isValid() &&
            index.siblingAtColumn(1).data() == index.siblingAtColumn(2).data())
            return colors().muted;
        return QIdentityProxyModel::data(index, role);
    }
};

QString findingsText(const ProfiledVariant& variant) {
    QStringList sentences;
    for (const std::string& finding : variant.findings())
        sentences.append(qt(withQuotationMarks(finding)));
    return sentences.join('\n');
}

class ComparisonDialog : public QDialog {
public:
    ComparisonDialog(QWidget* parent, Workspace& workspace, Measurements& measurements,
                     const std::array<Variant, 2>& variants, std::optional<std::size_t> step)
        : QDialog(parent), m_workspace(workspace), m_measurements(measurements), m_variants(variants) {
        setObjectName(comparisonName);
        setWindowTitle(tr("Two variants, side by side"));
        setAttribute(Qt::WA_DeleteOnClose);
        m_launch->setSteps(variants[0].experiment.steps);
        m_launch->choose(step.value_or(0));
        m_task->addWidget(m_launch);
        m_note->setObjectName("comparisonNote");

        m_rows->setHeaders({{}, qt(variants[0].name), qt(variants[1].name)});
        auto* highlighted = new DifferenceHighlighter(this);
        highlighted->setSourceModel(m_rows);
        QTableView* table = makeWrappingTable("comparisonTable", tr("The two variants"), highlighted, 1);
        table->horizontalHeader()->setSectionResizeMode(2, QHeaderView::Stretch);
        table->horizontalHeader()->setHighlightSections(false);
        table->horizontalHeader()->show();
        QVBoxLayout* column = makeColumn(this, true);
        column->addWidget(m_task);
        column->addWidget(table, 1);
        column->addWidget(m_note);
        resize(QSize(940, 760).boundedTo(parent->window()->size() * 0.92));

        connect(m_task, &TaskBar::started, this, &ComparisonDialog::start);
        connect(m_task, &TaskBar::stopped, this, [this] { m_runner->stop(RunnerThread::Lane::Profile); });
        connect(&measurements, &Measurements::mustStop, m_task, &TaskBar::stopIfBusy);
        connect(&workspace.document(), &Document::replaced, this, &QDialog::close);
    }

    void start() {
        try {
            const std::array makeJobs{prepare(m_variants[0]), prepare(m_variants[1])};
            ProfileRequest request;
            m_launch->applyTo(request);
            m_runner = m_measurements.begin();
            m_task->showBusy(tr("starting…"), 0, 0);
            m_runner->submit(
                RunnerThread::Lane::Profile,
                [makeJobs, request](Client& client, const CallOptions& options) -> Answer {
                    return {compareVariants(client, {makeJobs[0](), makeJobs[1]()}, request, options), {}};
                },
                [this](const Answer& answer) { showAnswer(answer); },
                [this](const Progress& progress) { m_task->showBusy(qt(progress.stage) + "…", 0, 0); });
        } catch (const Failure& failure) {
            m_task->showIdle(qt(failure.what()), LabelRole::Error);
        }
    }

private:
    /// With the reason if a variant's files could not be read.
    using Answer = std::pair<VariantComparison, std::vector<Diagnostic>>;

    /// As JobSource::prepare(), whose job gives the settings of the run.
    std::function<VariantJob()> prepare(const Variant& variant) {
        const std::function<Job()> makeCurrent = m_workspace.jobs().prepare();
        Document& document = m_workspace.document();
        const Sources sources = collectSources(
            variant.experiment,
            [&, read = document.reader()](const std::filesystem::path& name) -> std::optional<std::string> {
                for (const SourceFile& file : variant.sources)
                    if (portablePath(file.name) == name)
                        return file.text;
                return read(name);
            });
        // An earlier version may name another device, and the times of two devices say nothing of the variants.
        const bool namesOtherDevice = variant.experiment.queues != document.experiment().queues &&
                                      variant.experiment.contextType == ContextType::FromDevices;
        const std::string device = namesOtherDevice ? m_workspace.devices().currentSelector() : "";
        return [=, read = document.dataReader()] {
            Job job = makeCurrent();
            job.experiment = variant.experiment;
            job.sources = sources;
            job.data = collectData(job.experiment, read);
            if (!device.empty())
                job.device = device;
            return VariantJob{variant.name, std::move(job)};
        };
    }

    void showAnswer(const Answer& answer) {
        m_runner->setParent(this);
        m_runner.release()->deleteLater();
        const auto& [comparison, problems] = answer;
        if (!problems.empty())
            return m_task->showIdle(qt(problems.front().message), LabelRole::Error);
        if (comparison.status() == Status::Cancelled)
            return m_task->showIdle(tr("Stopped."));
        const Table table = comparison.table();
        std::vector<TableModel::Row> rows;
        for (std::size_t i = 1; i < table.size(); ++i)
            rows.push_back({qt(table[i])});
        // The findings come right after the verdict and the time, which they explain.
        const auto position = std::min<std::ptrdiff_t>(2, std::ssize(rows));
        rows.insert(rows.begin() + position,
                    {{tr("Findings"), findingsText(comparison.variants[0]), findingsText(comparison.variants[1])}});
        m_rows->setRows(std::move(rows));
        m_note->setText(qt(comparison.modelNote()));
        m_task->showIdle(tr("Both were run again just now. %1").arg(qt(comparison.summary())));
    }

    Workspace& m_workspace;
    Measurements& m_measurements;
    std::array<Variant, 2> m_variants;
    TaskBar* m_task = new TaskBar("comparison", tr("Compare again"));
    LaunchChooser* m_launch = new LaunchChooser("comparison");
    TableModel* m_rows = new TableModel({}, this);
    QLabel* m_note = makeLabel({}, LabelRole::Hint);
    std::unique_ptr<RunnerThread> m_runner;
};

} // namespace

Variant Variant::current(const Document& document) {
    Variant variant{"the current experiment", document.experiment(), {}};
    for (const OpenSource& source : document.sources())
        if (source.exists || source.isModified())
            variant.sources.push_back({source.name, source.text});
    return variant;
}

void showSideBySide(QWidget* parent, Workspace& workspace, Measurements& measurements,
                    const std::array<Variant, 2>& variants, std::optional<std::size_t> step) {
    delete parent->findChild<QDialog*>(comparisonName, Qt::FindDirectChildrenOnly);
    auto* dialog = new ComparisonDialog(parent, workspace, measurements, variants, step);
    dialog->show();
    dialog->start();
}

} // namespace clwb::ui
