#include "ui/debug/loop_panel.h"

#include "core/base/wording.h"
#include "ui/model/strings.h"

#include <QHeaderView>

namespace clwb::ui {

LoopPanel::LoopPanel(DebugController& debugger) : m_debugger(debugger) {
    m_title->setObjectName("loopTitle");
    m_title->setContentsMargins(8, 4, 8, 4);
    m_table->setObjectName("loopTable");
    m_table->setAccessibleName(tr("The passes of the loop"));
    m_table->setModel(m_model);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setAlternatingRowColors(true);
    m_table->setTabKeyNavigation(false);
    m_table->setSelectionBehavior(QTableView::SelectRows);
    m_table->setSelectionMode(QTableView::SingleSelection);
    m_table->setHorizontalScrollMode(QTableView::ScrollPerPixel);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setSectionsClickable(false);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->horizontalHeader()->setResizeContentsPrecision(20);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(m_title);
    column->addWidget(m_table, 1);
    const auto update = whenVisible(this, [this] { refresh(); });
    connect(&debugger, &DebugController::moved, this, update);
    connect(m_table, &QTableView::clicked, this, &LoopPanel::goToPass);
    connect(m_table, &QTableView::activated, this, &LoopPanel::goToPass);
    update();
}

void LoopPanel::refresh() {
    const auto firstShown = [this] {
        return m_loop && !m_loop->rows.empty() ? std::optional(m_loop->rows.front().first) : std::nullopt;
    };
    const std::optional<Moment> firstBefore = firstShown();
    m_loop = m_debugger.hasStep() ? m_debugger.replay()->loopAt(m_debugger.moment()) : std::nullopt;
    if (!m_loop) {
        m_title->setText(tr("This step is in no loop. Inside one, each of its passes has a row here."));
        return m_model->setHeaders({});
    }
    QString title =
        tr("The loop on line %1, with %2 %3. A row has the values at the end of its pass. Click one to go there.")
            .arg(m_loop->place.line)
            .arg(qt(grouped(m_loop->passes)), m_loop->passes == 1 ? tr("pass") : tr("passes"));
    if (m_loop->rows.size() < m_loop->passes)
        title += tr(" The table has the %1 around this step.").arg(m_loop->rows.size());
    m_title->setText(title);
    std::vector<TableModel::Row> rows;
    rows.reserve(m_loop->rows.size());
    for (const LoopTable::Row& row : m_loop->rows)
        rows.push_back({QStringList(qt(grouped(std::uint64_t{row.pass} + 1))) + qt(row.cells)});
    m_model->setHeaders(QStringList(tr("Pass")) + qt(m_loop->columns));
    const bool isNewTable = m_model->rowCount() != std::ssize(rows) || firstShown() != firstBefore;
    m_model->setRows(std::move(rows));
    m_table->setCurrentIndex(m_model->index(static_cast<int>(m_loop->currentRow), 0));
    if (isNewTable)
        m_table->resizeColumnsToContents();
}

/// Goes to the line that is shown now if that pass ran it, and otherwise to the start of the pass.
void LoopPanel::goToPass(const QModelIndex& index) {
    if (!m_loop || !m_debugger.canStep())
        return;
    const LoopTable::Row& row = m_loop->rows[static_cast<std::size_t>(index.row())];
    const std::optional<Moment> sameLine = m_debugger.replay()->nextStop(row.first, {{m_debugger.step().place}}, true);
    const bool isInBody = m_debugger.step().place.line != m_loop->place.line;
    m_debugger.goTo(isInBody && sameLine && sameLine->step <= row.last.step ? *sameLine : row.first);
}

} // namespace clwb::ui
