#include "ui/debug/debug_panel.h"

#include "core/base/wording.h"
#include "core/replay/wording.h"
#include "ui/debug/debug_notices.h"
#include "ui/debug/item_dialog.h"
#include "ui/debug/variables_view.h"
#include "ui/model/strings.h"

#include <QHeaderView>

namespace clwb::ui {
namespace {

/// A button that carries out a command. It shows only the command's icon unless it is given a text.
QToolButton* makeCommandButton(QAction* command, const QString& text = {}) {
    auto* button = new QToolButton;
    button->setObjectName(command->objectName());
    button->setAccessibleName(QString(command->text()).remove('&'));
    if (!text.isEmpty()) {
        command->setIconText(text);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    button->setDefaultAction(command);
    return button;
}

void fitToRows(ListView* list, int rows) {
    list->setFixedHeight(rows * (std::max(list->fontMetrics().height(), 16) + 4) + 2);
}

bool hasOrigin(const ShownAccess& access) {
    return (!access.writes || access.isAtomic) && !access.isRefused;
}

QString kindText(const ShownAccess& access) {
    const QString kind = access.isAtomic ? QObject::tr("atomic")
                         : access.writes ? QObject::tr("write")
                                         : QObject::tr("read");
    return access.isRefused ? QObject::tr("invalid %1").arg(kind) : kind;
}

} // namespace

DebugPanel::DebugPanel(DebugController& debugger, DebugCommands& commands)
    : m_debugger(debugger), m_commands(commands), m_stack(new ListView("callStack", tr("Call stack"))),
      m_stackModel(new TableModel({tr("Function"), tr("Line")}, this)),
      m_accesses(new ListView("accesses", tr("This step's accesses to memory"))),
      m_accessModel(new TableModel({tr("Access"), tr("Place"), tr("Value")}, this)) {
    auto* top = new QWidget;
    QVBoxLayout* controls = makeColumn(top, true);
    controls->setContentsMargins(8, 4, 8, 6);
    controls->setSpacing(4);
    controls->addLayout(makeStepButtons());
    controls->addWidget(m_place = makePlace());
    controls->addWidget(new DebugNotices(debugger, commands));
    QVBoxLayout* column = makeColumn(this, false);
    column->addWidget(top);
    column->addWidget(m_details = makeDetails(), 1);
    column->addStretch();

    const auto showStep = [this] {
        showPlace();
        showStack();
        showAccesses();
    };
    connect(&debugger, &DebugController::moved, this, showStep);
    connect(&debugger, &DebugController::stateChanged, this, &DebugPanel::showState);
    showStep();
    showState();
}

QLayout* DebugPanel::makeStepButtons() {
    const auto button = [this](const char* name, const QString& text = {}) {
        return makeCommandButton(m_commands.named(name), text);
    };
    auto* rows = new QVBoxLayout;
    rows->setSpacing(0);
    for (QHBoxLayout* row :
         {makeRow({button("stepOver", tr("Over")), button("stepInto", tr("Into")), button("stepOut", tr("Out")),
                   button("runToCursor"), button("nextBreakpoint"), nullptr, button("endDebugging", tr("End"))}),
          makeRow({button("stepBackOver", tr("Back over")), button("stepBackInto", tr("Back into")),
                   button("stepBackOut", tr("Back out")), button("previousBreakpoint"), nullptr})}) {
        row->setSpacing(0);
        rows->addLayout(row);
    }
    return rows;
}

QWidget* DebugPanel::makePlace() {
    m_item->setObjectName("debuggedItem");
    m_item->setAccessibleName(tr("Work-item"));
    m_item->setToolTip(tr("Type another work-item's global id, and press Enter to go to it"));
    m_item->setFixedWidth(fontMetrics().horizontalAdvance("(0000, 0000)") + 12);
    m_launch->setObjectName("debuggedLaunch");
    m_slider->setObjectName("traceSlider");
    m_slider->setAccessibleName(tr("Step of the work-item"));
    m_stepNumber->setObjectName("stepNumber");
    m_stepNumber->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QLabel* title = makeLabel(tr("Work-item"), LabelRole::Heading);
    title->setWordWrap(false);
    QHBoxLayout* who = makeRow({title, m_item, m_launch});
    who->setStretch(2, 1);
    auto* place = new QWidget;
    QVBoxLayout* column = makeColumn(place, false);
    column->setSpacing(4);
    column->addLayout(makeRow({m_slider, m_stepNumber}));
    column->addLayout(who);
    connect(m_item, &QLineEdit::returnPressed, this, &DebugPanel::goToTypedItem);
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
        m_debugger.goTo({m_debugger.moment().item, static_cast<std::size_t>(step)});
    });
    return place;
}

QWidget* DebugPanel::makeDetails() {
    m_stack->setModel(m_stackModel);
    m_stack->setHeaderHidden(true);
    m_accesses->setModel(m_accessModel);
    m_accesses->setHeaderHidden(true);
    m_accesses->setEmptyText(tr("This step uses no global, constant or local memory."));
    fitToRows(m_accesses, 3);
    m_faults->setObjectName("stepFaults");
    m_remark->setObjectName("debugRemark");
    const auto makeTitleRow = [](const QString& text) {
        QLabel* title = makeLabel(text, LabelRole::Hint);
        title->setWordWrap(false);
        QHBoxLayout* row = makeRow({title, nullptr});
        row->setContentsMargins(8, 2, 8, 2);
        return row;
    };
    QHBoxLayout* accessTitle = makeTitleRow(tr("Memory used by this step"));
    accessTitle->addWidget(makeCommandButton(m_commands.named("goToOrigin"), tr("Go to origin")));
    accessTitle->addWidget(makeCommandButton(m_commands.named("goBack"), tr("Back")));

    auto* details = new QWidget;
    QVBoxLayout* column = makeColumn(details, false);
    column->addWidget(m_stack);
    column->addWidget(new VariablesView(m_debugger), 1);
    column->addWidget(m_faults);
    column->addWidget(m_remark);
    column->addLayout(accessTitle);
    column->addWidget(m_accesses);
    connect(m_stack->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (m_stackModel->rowCount() == std::ssize(m_debugger.stack()))
            m_debugger.selectFrame(static_cast<std::size_t>(index.row()));
    });
    connect(m_accesses->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &DebugPanel::selectAccess);
    connect(m_accesses, &QTreeView::activated, this, [this](const QModelIndex& index) {
        const auto row = static_cast<std::size_t>(index.row());
        if (row < m_debugger.step().accesses.size() && hasOrigin(m_debugger.step().accesses[row]))
            m_debugger.goToOrigin(row);
    });
    // Go to origin follows whichever the user selected last, a read or a variable.
    connect(&m_debugger, &DebugController::variableSelected, this, [this] {
        m_accesses->selectionModel()->clear();
        selectAccess();
    });
    return details;
}

void DebugPanel::goToTypedItem() {
    if (const std::optional<Triple> id = parseItem(m_item->text().toStdString()))
        m_debugger.switchToItemWithId(*id);
    else
        showText(m_remark, ItemDialog::howToNameAnItem(), LabelRole::Error);
}

void DebugPanel::showPlace() {
    const Replay* replay = m_debugger.replay();
    m_place->setVisible(replay != nullptr);
    m_details->setVisible(replay != nullptr);
    if (!replay)
        return;
    const Recording& recording = replay->recording();
    const RecordedLaunch& launch = recording.launch;
    const Moment moment = m_debugger.moment();
    const bool hasItem = moment.item < recording.items.size();
    m_item->setText(qt(itemText(hasItem ? replay->globalIdOf(moment.item) : recording.item, launch.dimensions)));
    m_launch->setText(launch.passes > 1 ? tr("in %1, pass %2 of %3")
                                              .arg(qt(experimentStepText(launch.label)),
                                                   qt(grouped(launch.at.pass + 1)), qt(grouped(launch.passes)))
                                        : tr("in %1").arg(qt(experimentStepText(launch.label))));
    const QSignalBlocker blocker(m_slider);
    const int steps = static_cast<int>(replay->stepCount(moment.item));
    m_slider->setRange(0, std::max(0, steps - 1));
    m_slider->setPageStep(std::max(1, steps / 20));
    m_slider->setValue(static_cast<int>(moment.step));
    const QString total = qt(grouped(hasItem ? recording.items[moment.item].header.steps : 0));
    const QString pattern = tr("Step %1 of %2");
    m_stepNumber->setText(m_debugger.hasStep() ? pattern.arg(qt(grouped(replay->numberOf(moment))), total) : QString());
    // Room for the longest number keeps the slider's length from changing while it is dragged.
    m_stepNumber->setMinimumWidth(fontMetrics().horizontalAdvance(pattern.arg(total, total)) + 4);
}

void DebugPanel::showStack() {
    constexpr int mostRows = 4;
    std::vector<TableModel::Row> rows;
    for (const ShownFrame& frame : m_debugger.stack())
        rows.push_back({{qt(frame.function) + "()", qt(frame.place.file) + ":" + QString::number(frame.place.line)}});
    if (const ShownStep& step = m_debugger.step(); step.result)
        rows.front().cells[1] += tr("   returns %1").arg(qt(step.result->text));
    else if (step.condition)
        rows.front().cells[1] += *step.condition ? tr("   the condition is true") : tr("   the condition is false");
    fitToRows(m_stack, std::clamp(static_cast<int>(rows.size()), 1, mostRows));
    m_stackModel->setRows(std::move(rows));
    m_stack->setCurrentIndex(m_stackModel->index(static_cast<int>(m_debugger.frame()), 0));
}

void DebugPanel::showAccesses() {
    const std::vector<ShownAccess>& accesses = m_debugger.step().accesses;
    std::vector<TableModel::Row> rows;
    rows.reserve(accesses.size());
    for (const ShownAccess& access : accesses)
        rows.push_back({.cells = {kindText(access), qt(access.place), qt(access.value.text)},
                        .tip = qt(nameOf(access.space) + " " + access.value.type + " " + access.place + " = " +
                                  access.value.text) +
                               (hasOrigin(access) ? tr("\nDouble-click to go to where it was written.") : QString())});
    m_accessModel->setRows(std::move(rows));
    // The selection stays on its row while that is a read, so that one operand can be followed through a loop.
    const auto selected = static_cast<std::size_t>(m_accesses->currentIndex().row());
    if (selected >= accesses.size() || !hasOrigin(accesses[selected]))
        m_accesses->setCurrentIndex(
            m_accessModel->index(static_cast<int>(std::ranges::find_if(accesses, hasOrigin) - accesses.begin()), 0));
    selectAccess();
    showText(m_faults, qt(m_debugger.step().faults).join('\n'), LabelRole::Error);
}

void DebugPanel::selectAccess() {
    const std::vector<ShownAccess>& accesses = m_debugger.step().accesses;
    const auto row = static_cast<std::size_t>(m_accesses->currentIndex().row());
    m_commands.selectAccess(row < accesses.size() && hasOrigin(accesses[row]) ? std::optional(row) : std::nullopt);
}

void DebugPanel::showState() {
    const DebugController::Remark& remark = m_debugger.remark();
    showText(m_remark, qt(remark.text).trimmed(), remark.isError ? LabelRole::Error : LabelRole::Warning);
    m_slider->setEnabled(m_debugger.canStep());
}

} // namespace clwb::ui
