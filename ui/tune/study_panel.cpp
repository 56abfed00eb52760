#include "ui/tune/study_panel.h"

#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QScopedValueRollback>

namespace clwb::ui {
namespace {

QString outOfDateText() {
    return QObject::tr("Out of date: the experiment or the device has changed since this began.");
}

} // namespace

StudyPanel::StudyPanel(Workspace& workspace, Measurements& measurements, const char* name, const QString& startText,
                       const QString& emptyText)
    : m_workspace(workspace), m_measurements(measurements), m_task(new TaskBar(name, startText)),
      m_table(new ListView(qPrintable(name + QStringLiteral("Table")), tr("What was tried"))),
      m_export(makeButton(qPrintable(name + QStringLiteral("Export")), "box-arrow-up", tr("Export"),
                          tr("Save as CSV or JSON"))) {
    setObjectName(name + QStringLiteral("Panel"));
    m_findings->setObjectName(name + QStringLiteral("Findings"));
    m_findings->setWordWrap(true);
    m_findings->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_table->setModel(m_model);
    m_table->setEmptyText(emptyText);
    m_task->addWidget(m_export);
    m_body->setSpacing(12);
    m_body->addWidget(m_table, 1);
    QVBoxLayout* column = makeColumn(this, true);
    column->addWidget(m_task);
    column->addWidget(m_findings);
    column->addLayout(m_body, 1);
    showTable({{}}, {}, {});

    connect(m_task, &TaskBar::started, this, [this] { start(); });
    connect(m_task, &TaskBar::stopped, this, &StudyPanel::stop);
    connect(&measurements, &Measurements::mustStop, m_task, &TaskBar::stopIfBusy);
    connect(m_export, &QToolButton::clicked, this, &StudyPanel::exportStudy);
    connect(&workspace.document(), &Document::replaced, this, [this] {
        end({});
        m_task->showIdle({});
        clear();
    });
    connect(&workspace.document(), &Document::sourceChanged, this, &StudyPanel::markOutOfDate);
    connect(&workspace.document(), &Document::experimentChanged, this, &StudyPanel::markOutOfDate);
    connect(&workspace.devices(), &Devices::changed, this, [this] {
        if (m_device != m_workspace.devices().host() + m_workspace.devices().currentSelector())
            markOutOfDate();
    });
}

void StudyPanel::markOutOfDate() {
    if (std::exchange(m_isOutOfDate, true) || isBusy() || m_model->rowCount() == 0)
        return;
    m_task->showIdle(outOfDateText(), LabelRole::Warning);
    showAgain();
}

void StudyPanel::editAndStayCurrent(const QString& label, const Document::Change& change) {
    const QScopedValueRollback unnoticed(m_isOutOfDate, true);
    m_workspace.document().edit(label, change);
}

std::function<Job()> StudyPanel::begin() {
    if (isBusy())
        return {};
    try {
        std::function<Job()> makeJob = m_workspace.jobs().prepare();
        m_runner = m_measurements.begin();
        m_device = m_workspace.devices().host() + m_workspace.devices().currentSelector();
        m_isOutOfDate = false;
        m_task->showBusy(tr("starting…"), 0, 0);
        return makeJob;
    } catch (const Failure& failure) {
        m_task->showIdle(qt(failure.what()), LabelRole::Error);
        return {};
    }
}

void StudyPanel::stop() {
    if (m_runner)
        m_runner->stop(RunnerThread::Lane::Run);
}

void StudyPanel::end(const std::vector<Diagnostic>& problems) {
    ++m_number;
    if (m_runner) {
        m_runner->dismiss();
        m_runner->setParent(this);
        m_runner.release()->deleteLater();
    }
    if (!problems.empty() && problems.front().code != Code::Cancelled)
        m_task->showIdle(qt(problems.front().message),
                         problems.front().severity == Severity::Error ? LabelRole::Error : LabelRole::Warning);
    else if (m_isOutOfDate)
        m_task->showIdle(outOfDateText(), LabelRole::Warning);
    else
        m_task->showIdle(problems.empty() ? tr("Done.") : tr("Stopped."));
}

void StudyPanel::showTable(const Table& table, const std::vector<Status>& statuses, const std::string& findings) {
    std::vector<TableModel::Row> rows;
    for (std::size_t i = 0; i < statuses.size(); ++i)
        rows.push_back({qt(table[i + 1]), m_isOutOfDate ? icon("clock-history", &Colors::muted) : iconOf(statuses[i])});
    m_model->setHeaders(qt(table.front()));
    m_model->setRows(std::move(rows));
    m_table->setHeaderHidden(statuses.empty());
    m_findings->setText(qt(findings));
    m_findings->setVisible(!findings.empty());
    m_export->setEnabled(!statuses.empty());
}

void StudyPanel::exportStudy() {
    exportFile(this, tr("Export the measurements"), m_workspace.document().name() + "-" + objectName().chopped(5),
               {tr("CSV (*.csv)"), tr("JSON (*.json)")},
               [this](const QString& path) { return exported(path.endsWith(".json", Qt::CaseInsensitive)); });
}

} // namespace clwb::ui
