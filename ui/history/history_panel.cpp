#include "ui/history/history_panel.h"

#include "core/report/verdict.h"
#include "ui/model/strings.h"
#include "ui/profile/comparison_dialog.h"
#include "ui/style/icons.h"

#include <QDateTime>
#include <QHeaderView>
#include <QSyntaxHighlighter>

namespace clwb::ui {
namespace {

class DiffHighlighter : public QSyntaxHighlighter {
public:
    explicit DiffHighlighter(QTextDocument* document) : QSyntaxHighlighter(document) {
        connect(&Theme::instance(), &Theme::changed, this, &QSyntaxHighlighter::rehighlight);
    }

protected:
    void highlightBlock(const QString& line) override {
        if (!line.startsWith(' '))
            setFormat(0, static_cast<int>(line.size()),
                      line.startsWith('+')   ? colors().good
                      : line.startsWith('-') ? colors().bad
                                             : colors().muted);
    }
};

QString whenText(const HistoryEntry& entry) {
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(entry.timeMs);
    return time.toString(time.date() == QDate::currentDate() ? "HH:mm:ss" : "yyyy-MM-dd HH:mm");
}

/// "PAD=1" for each param and define that `other` lacks or gives another value.
QStringList valuesThatDiffer(const Experiment& experiment, const Experiment& other) {
    QStringList values;
    for (const auto list : {&Experiment::params, &Experiment::defines})
        for (const auto& entry : experiment.*list)
            if (std::ranges::count(other.*list, entry) == 0)
                values.append(qt(entry.first + "=" + entry.second));
    return values;
}

void addDifferencesToNames(Variant& earlier, Variant& later) {
    const QStringList before = valuesThatDiffer(earlier.experiment, later.experiment);
    QStringList after = valuesThatDiffer(later.experiment, earlier.experiment);
    const bool isEdited = std::ranges::any_of(later.sources, [&](const SourceFile& file) {
        const auto old = std::ranges::find(earlier.sources, file.name, &SourceFile::name);
        return old != earlier.sources.end() && old->text != file.text;
    });
    if (isEdited)
        after.append(QObject::tr("the source edited"));
    Experiment withOldValues = later.experiment;
    withOldValues.params = earlier.experiment.params;
    withOldValues.defines = earlier.experiment.defines;
    if (withOldValues != earlier.experiment)
        after.append(QObject::tr("the setup changed"));
    if (!before.isEmpty())
        earlier.name += " with " + before.join(", ").toStdString();
    if (!after.isEmpty())
        later.name += " with " + after.join(", ").toStdString();
}

} // namespace

HistoryPanel::HistoryPanel(Workspace& workspace, Measurements& measurements, HistoryKeeper& keeper)
    : m_workspace(workspace), m_measurements(measurements), m_keeper(keeper),
      m_compare(makeButton("compareRuns", "bar-chart-steps", tr("Compare"),
                           tr("Profile two selected runs side by side, or one and the experiment as it is"))),
      m_restore(makeButton("restoreRun", "clock-history", tr("Restore"),
                           tr("Bring back this run's sources and settings. Undo takes that back."))) {
    m_list->setModel(m_model);
    m_list->setTextElideMode(Qt::ElideMiddle); // keeps the host visible, which is at the end of a device's name
    m_list->header()->setSectionResizeMode(3, QHeaderView::Stretch);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setEmptyText(tr("Each run of this experiment is kept here, with its source."));
    m_comparison->setObjectName("historyComparison");

    new DiffHighlighter(m_differences->document());
    auto* details = new QWidget;
    QVBoxLayout* column = makeColumn(details, true);
    QHBoxLayout* top = makeRow({m_comparison, m_compare, m_restore});
    top->setStretch(0, 1);
    column->addLayout(top);
    column->addWidget(m_differences, 1);
    setHandleWidth(1);
    setChildrenCollapsible(false);
    addWidget(m_list);
    addWidget(details);
    setSizes({4200, 3800});

    connect(&keeper, &HistoryKeeper::changed, this, whenVisible(this, [this] { reload(); }));
    connect(m_list->selectionModel(), &QItemSelectionModel::selectionChanged, this, &HistoryPanel::showComparison);
    connect(m_compare, &QToolButton::clicked, this, &HistoryPanel::profileSelected);
    connect(m_restore, &QToolButton::clicked, this, &HistoryPanel::restoreSelected);
    reload();
}

void HistoryPanel::reload() {
    m_list->clearSelection();
    m_rows.clear();
    auto known = std::exchange(m_loaded, {});
    std::vector<TableModel::Row> rows;
    for (const std::filesystem::path& file : m_keeper.files()) {
        std::optional<HistoryEntry> read = known.contains(file) ? std::move(known[file]) : History::read(file);
        if (!read)
            continue;
        const HistoryEntry& entry = *m_rows.emplace_back(&(m_loaded[file] = std::move(*read)));
        rows.push_back({{whenText(entry), qt(entry.run.headline()), qt(entry.run.timeText()), qt(entry.device)},
                        iconOf(entry.run.status),
                        qt(entry.device + "\n" + entry.run.problem).trimmed()});
    }
    m_model->setRows(std::move(rows));
    m_list->setCurrentIndex(m_model->index(0, 0));
    showComparison();
}

std::vector<std::size_t> HistoryPanel::selection() const {
    std::vector<std::size_t> rows;
    for (const QModelIndex& index : m_list->selectionModel()->selectedRows())
        rows.push_back(static_cast<std::size_t>(index.row()));
    std::ranges::sort(rows);
    return rows;
}

void HistoryPanel::showComparison() {
    std::vector<std::size_t> rows = selection();
    m_restore->setEnabled(rows.size() == 1);
    m_compare->setEnabled(rows.size() == 1 || rows.size() == 2);
    if (rows.size() == 1 && rows[0] + 1 < m_rows.size())
        rows.push_back(rows[0] + 1);
    const bool compares = rows.size() == 2;
    m_comparison->setText(!m_keeper.problem().isEmpty() ? m_keeper.problem()
                          : !compares                   ? QString()
                                                        : tr("%1 against %2. %3")
                                            .arg(whenText(*m_rows[rows[0]]), whenText(*m_rows[rows[1]]),
                                                 qt(comparisonOf(*m_rows[rows[1]], *m_rows[rows[0]]))));
    m_differences->setPlaceholderText(compares ? tr("The sources and the settings are the same.")
                                      : rows.size() == 1
                                          ? tr("This is the first run. Pick another too, with Ctrl, to compare them.")
                                          : tr("Pick a run to compare it with the one before, or any two with Ctrl."));
    m_differences->setPlainText(compares ? qt(differencesOf(*m_rows[rows[1]], *m_rows[rows[0]])) : QString());
}

void HistoryPanel::profileSelected() {
    const std::vector<std::size_t> rows = selection();
    if (rows.empty() || rows.size() > 2)
        return;
    const auto variantOf = [this](std::size_t row, const QString& name) {
        return Variant{name.arg(whenText(*m_rows[row])).toStdString(), m_rows[row]->experiment, m_rows[row]->sources};
    };
    std::array variants =
        rows.size() == 1
            ? std::array{variantOf(rows[0], tr("the run of %1")), Variant::current(m_workspace.document())}
            : std::array{variantOf(rows[1], tr("the earlier run (%1)")), variantOf(rows[0], tr("the later run (%1)"))};
    addDifferencesToNames(variants[0], variants[1]);
    showSideBySide(this, m_workspace, m_measurements, variants);
}

void HistoryPanel::restoreSelected() {
    if (const std::vector<std::size_t> rows = selection(); rows.size() == 1)
        m_workspace.document().restore(tr("Restore a run"), m_rows[rows[0]]->experiment, m_rows[rows[0]]->sources);
}

} // namespace clwb::ui
