#include "ui/results/diff_panel.h"

#include "core/base/wording.h"
#include "core/protocol/messages.h"
#include "core/report/verdict.h"
#include "ui/forms/form.h"
#include "ui/model/strings.h"
#include "ui/results/mismatch_strip.h"
#include "ui/results/result_actions.h"
#include "ui/results/sums_view.h"
#include "ui/results/value_grid.h"
#include "ui/style/icons.h"

#include <QMenu>

namespace clwb::ui {

namespace {

constexpr int tableMode = 0;
constexpr int gridMode = 1;
constexpr int sumsMode = 2;

} // namespace

DiffPanel::DiffPanel(RunController& runs, Document& document, DebugController& debugger)
    : m_runs(runs), m_document(document), m_model(new DiffModel(runs, this)), m_table(new DiffTable(m_model)),
      m_actions(new ResultActions(runs, document, debugger, *m_model, *m_table)),
      m_previous(makeButton("previousMismatch", "chevron-up", {}, tr("Previous mismatch (Shift+F8)"))),
      m_next(makeButton("nextMismatch", "chevron-down", {}, tr("Next mismatch (F8)"))) {
    m_chooser->setObjectName("resultChooser");
    m_chooser->setAccessibleName(tr("Result"));
    m_chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_chooser->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    auto* strip = new MismatchStrip(*m_model);
    QVBoxLayout* controls = makeColumn(m_controls, false);
    controls->setContentsMargins(8, 5, 8, 3);
    controls->setSpacing(4);
    QToolButton* more = makeButton("resultActions", "three-dots", {}, tr("Pin, export, copy and more"));
    more->setMenu(new QMenu(more));
    more->menu()->addAction(m_actions->debugThis());
    more->menu()->addActions(m_actions->all());
    more->setPopupMode(QToolButton::InstantPopup);
    controls->addLayout(makeRow({m_chooser, m_mode, m_previous, m_next, more}));
    controls->addWidget(strip);
    controls->addWidget(m_note);

    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(m_controls);
    QHBoxLayout* table = makeRow({m_table, m_table->scrollBar()});
    table->setSpacing(0);
    auto* values = new QWidget;
    values->setLayout(table);
    m_views->addWidget(values);
    m_views->addWidget(new LazyPanel([this] {
        auto* grid = new ValueGrid(m_runs, *m_model, *m_table);
        connect(grid, &ValueGrid::picked, this, &DiffPanel::goToValue);
        return grid;
    }));
    m_views->addWidget(new LazyPanel([this] {
        auto* sums = new SumsView(m_runs);
        connect(sums, &SumsView::activated, this, [this](const QModelIndex& index) {
            m_chooser->setCurrentIndex(SumsView::resultAt(index));
            showResult();
            showMode(tableMode);
        });
        return sums;
    }));
    column->addWidget(m_views, 1);
    m_mode->setObjectName("resultView");
    m_mode->setAccessibleName(tr("View"));
    m_mode->addItems({tr("Table"), tr("Grid"), tr("Sums")});
    connect(m_mode, &QComboBox::activated, this, &DiffPanel::showMode);
    connect(&runs, &RunController::reportChanged, this, &DiffPanel::showReport);
    connect(&runs, &RunController::outOfDateChanged, this, &DiffPanel::nameResults);
    connect(m_chooser, &QComboBox::activated, this, [this] {
        showResult();
        if (m_mode->currentIndex() == sumsMode)
            showMode(tableMode);
    });
    connect(m_previous, &QToolButton::clicked, this, [this] { goToMismatch(false); });
    connect(m_next, &QToolButton::clicked, this, [this] { goToMismatch(true); });
    connect(m_model, &DiffModel::pageArrived, this, &DiffPanel::showNote);
    connect(m_table, &DiffTable::scrolled, strip, qOverload<>(&QWidget::update));
    connect(strip, &MismatchStrip::clicked, this, [this](std::uint64_t index, bool wrong) {
        if (wrong)
            search(index, true, false);
        else
            m_table->goTo(index);
    });
    showReport();
}

void DiffPanel::showReport() {
    const std::optional<Report>& report = m_runs.report();
    const bool hadResults = m_chooser->count() > 0;
    m_chooser->clear();
    int best = -1, bestRank = -1;
    for (const Result& result : report ? report->results : std::vector<Result>()) {
        const bool wrong = result.mismatches > 0;
        m_chooser->addItem(QString());
        // A wrong result comes first, then a compared one, then a written one; among equals, the one that was being
        // looked at.
        const int rank = (wrong ? 8 : 0) + (result.compared > 0 ? 4 : 0) + (result.untouched ? 0 : 2) +
                         (result.name == m_model->result().name ? 1 : 0);
        if (rank > bestRank) {
            bestRank = rank;
            best = m_chooser->count() - 1;
        }
    }
    for (const ResultInput& input : report ? report->inputs : std::vector<ResultInput>())
        m_chooser->addItem(icon("box-arrow-in-down-right", &Colors::muted), tr("%1: input").arg(qt(input.name)));
    nameResults();
    m_chooser->setCurrentIndex(best < 0 && m_chooser->count() > 0 ? 0 : best);
    m_table->setEmptyText(!report ? tr("Run to see the device's values beside the host's.")
                          : exitCodeOf(report->status) == 0
                              ? tr("No kernel writes a buffer, so there are no values to show.")
                              : tr("This run left no values."));
    showResult();
    // Steps that make results of their own are there to be compared with each other.
    const bool hasNamedSteps = std::ranges::any_of(m_document.experiment().steps,
                                                   [](const StepSpec& step) { return step.result() != nullptr; });
    if (best < 0 || (m_model->result().mismatches > 0 && m_mode->currentIndex() == sumsMode))
        showMode(tableMode);
    else if (!hadResults && hasNamedSteps && m_model->result().mismatches == 0)
        showMode(sumsMode);
}

void DiffPanel::nameResults() {
    for (int i = 0; m_runs.report() && i < std::ssize(m_runs.report()->results); ++i) {
        const Result& result = m_runs.report()->results[static_cast<std::size_t>(i)];
        const bool isOld = m_runs.isOutOfDate();
        m_chooser->setItemText(i,
                               qt(result.name + ": " + comparisonText(result)) + (isOld ? tr(" (out of date)") : ""));
        m_chooser->setItemIcon(i, iconOf(result, isOld));
    }
}

void DiffPanel::goTo(std::uint64_t index) {
    if (m_mode->currentIndex() == sumsMode)
        showMode(tableMode);
    m_table->goTo(index);
}

void DiffPanel::goToValue(std::size_t array, std::uint64_t scalar) {
    if (array != m_model->resultIndex()) {
        m_chooser->setCurrentIndex(static_cast<int>(array));
        showResult(false);
    }
    goTo(scalar);
}

void DiffPanel::showMode(int mode) {
    m_mode->setCurrentIndex(mode);
    m_views->setCurrentIndex(mode);
}

void DiffPanel::showResult(bool selectsMismatch) {
    const std::string previous = m_model->result().name;
    const std::uint64_t position = m_model->first();
    const int index = m_chooser->currentIndex();
    m_model->setResult(index < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(index)));
    const Result& result = m_model->result();
    m_controls->setVisible(index >= 0);
    m_table->setHeaderHidden(index < 0);
    m_table->scrollBar()->setVisible(index >= 0);
    m_previous->setVisible(result.mismatches > 0);
    m_next->setVisible(result.mismatches > 0);
    showNote();
    setOptionEnabled(m_mode, gridMode, ValueGridModel::suits(result), tr("Give the buffer a shape, under Buffers."));
    if (m_mode->currentIndex() == gridMode && !ValueGridModel::suits(result))
        showMode(tableMode);
    if (result.firstMismatch && selectsMismatch)
        m_table->goTo(result.firstMismatch->index);
    else
        m_table->scrollToScalar(result.name == previous ? position : 0);
}

void DiffPanel::showNote() {
    const Result& result = m_model->result();
    QStringList notes;
    if (!errorsText(result).empty())
        notes.append(qt(errorsText(result)));
    if (result.tolerance)
        notes.append(tr("Tolerance: %1.").arg(qt(toleranceText(result)).section(' ', 1)));
    if (result.changed.value_or(0) > 0)
        notes.append(
            tr("• marks the %1 that changed since the run before.").arg(qt(counted(*result.changed, "value"))));
    if (m_model->lostValues())
        notes.append(tr("The runner has ended, and most values with it. Run again to see them all."));
    m_note->setText(notes.join(' '));
    m_note->setVisible(!notes.isEmpty());
}

void DiffPanel::goToMismatch(bool forward) {
    const Result& result = m_model->result();
    if (result.mismatches == 0)
        return;
    const auto current = m_table->current();
    search(!current ? m_model->first() : forward ? *current + 1 : *current - 1, forward, true);
}

void DiffPanel::search(std::uint64_t from, bool forward, bool mayWrap) {
    const int result = m_chooser->currentIndex();
    m_runs.findMismatch({.result = static_cast<std::size_t>(result), .first = from, .forward = forward},
                        [=, this](std::optional<std::uint64_t> found) {
                            if (result != m_chooser->currentIndex())
                                return;
                            // Once the runner has ended, only the mismatches listed in the report are known.
                            for (const Mismatch& known : m_model->result().mismatchSample)
                                if (m_model->lostValues() &&
                                    (forward ? known.index >= from && !found : known.index <= from))
                                    found = known.index;
                            if (found)
                                m_table->goTo(*found);
                            else if (mayWrap)
                                search(forward ? 0 : m_model->result().scalars() - 1, forward, false);
                        });
}

} // namespace clwb::ui
