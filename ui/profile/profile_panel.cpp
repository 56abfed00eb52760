#include "ui/profile/profile_panel.h"

#include "ui/editor/editor_panel.h"
#include "ui/model/strings.h"
#include "ui/profile/launch_chooser.h"
#include "ui/profile/request_view.h"
#include "ui/style/icons.h"

#include <QHeaderView>
#include <QSplitter>

namespace clwb::ui {
namespace {

/// Shows the order in the sorted column's title. The header's own indicator would widen every column.
class SortedLines : public QSortFilterProxyModel {
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        QVariant value = QSortFilterProxyModel::headerData(section, orientation, role);
        if (role == Qt::DisplayRole && orientation == Qt::Horizontal && section == sortColumn() && value.isValid())
            return value.toString() + (sortOrder() == Qt::AscendingOrder ? " ▴" : " ▾");
        return value;
    }

    void sort(int column, Qt::SortOrder order) override {
        QSortFilterProxyModel::sort(column, order);
        if (columnCount() > 0)
            emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    }
};

} // namespace

ProfilePanel::ProfilePanel(ProfileController& profiler, Document& document, EditorPanel& editor)
    : m_profiler(profiler), m_editor(editor), m_launch(new LaunchChooser("profile")),
      m_sortedLines(new SortedLines(this)), m_request(new RequestView) {
    QWidget* modelFields = makeModelFields();
    QToolButton* showModel =
        makeButton("profileModel", "sliders", tr("Model"), tr("Show the sizes that the counts assume"));
    showModel->setCheckable(true);
    m_task->addWidget(m_launch);
    m_task->addWidget(showModel);
    m_note->setObjectName("profileNote");

    m_sortedLines->setSourceModel(m_lines);
    m_sortedLines->setSortRole(ProfileModel::sortRole);
    m_table->setModel(m_sortedLines);
    m_table->setSortingEnabled(true);
    m_table->header()->setSortIndicatorShown(false);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->setEmptyText(tr("Press Profile to count what each line of a launch costs: its executions, bytes, memory "
                             "sectors, bank conflicts and divergence."));

    auto* body = new QSplitter;
    body->setHandleWidth(1);
    body->setChildrenCollapsible(false);
    auto* lists = new QWidget;
    QVBoxLayout* listColumn = makeColumn(lists, false);
    listColumn->setSpacing(4);
    listColumn->addWidget(m_findingList, 1);
    listColumn->addWidget(m_table, 3);
    body->addWidget(lists);
    body->addWidget(makeDetails());
    body->setSizes({6000, 4000});
    QVBoxLayout* column = makeColumn(this, true);
    column->addWidget(m_task);
    column->addWidget(modelFields);
    column->addWidget(body, 1);
    column->addWidget(m_note);
    modelFields->hide();

    const auto showSteps = [this, &document] { m_launch->setSteps(document.experiment().steps); };
    connect(&document, &Document::experimentChanged, this, showSteps);
    connect(showModel, &QToolButton::toggled, modelFields, &QWidget::setVisible);
    connect(m_task, &TaskBar::started, this, &ProfilePanel::start);
    connect(m_task, &TaskBar::stopped, &profiler, &ProfileController::stop);
    connect(&profiler, &ProfileController::stateChanged, this, &ProfilePanel::showState);
    connect(&profiler, &ProfileController::staleChanged, this, &ProfilePanel::showState);
    connect(&profiler, &ProfileController::profileChanged, this, &ProfilePanel::showProfile);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ProfilePanel::showSelectedLine);
    connect(m_table, &QTreeView::clicked, this, &ProfilePanel::revealSelectedLine);
    connect(m_access, &QComboBox::currentIndexChanged, this, &ProfilePanel::showSelectedAccess);
    const auto selectLineOfFinding = [this](const QModelIndex& index) {
        const auto row = static_cast<std::size_t>(index.row());
        if (const std::optional<Profile>& profile = m_profiler.profile(); profile && row < profile->findings.size())
            selectLine(profile->findings[row].file, profile->findings[row].line);
    };
    connect(m_findingList->selectionModel(), &QItemSelectionModel::currentRowChanged, this, selectLineOfFinding);
    connect(m_findingList, &QTableView::clicked, this, selectLineOfFinding);
    showSteps();
    showProfile();
    showState();
}

QWidget* ProfilePanel::makeModelFields() {
    auto* fields = new QWidget;
    QHBoxLayout* row = makeRow({});
    fields->setLayout(row);
    const auto add = [&](QSpinBox* box, const char* name, const QString& title, std::uint32_t HardwareModel::*size) {
        box->setObjectName(name);
        box->setAccessibleName(title);
        box->setRange(1, static_cast<int>(largestModel.*size));
        box->setValue(static_cast<int>(HardwareModel().*size));
        row->addWidget(makeLabel(title));
        row->addWidget(box);
        row->addSpacing(6);
    };
    add(m_lanes, "profileLanes", tr("Lanes"), &HardwareModel::lanes);
    add(m_sectorBytes, "profileSectorBytes", tr("Bytes of a sector"), &HardwareModel::sectorBytes);
    add(m_banks, "profileBanks", tr("Banks"), &HardwareModel::banks);
    add(m_bankBytes, "profileBankBytes", tr("Bytes of a bank"), &HardwareModel::bankBytes);
    row->addStretch();
    m_lanes->setMinimum(0);
    m_lanes->setValue(0);
    m_lanes->setSpecialValueText(tr("auto"));
    m_lanes->setToolTip(
        tr("The work-items that run together. “auto” asks the device, and takes %1 if it does not tell.")
            .arg(HardwareModel().lanes));
    return fields;
}

QWidget* ProfilePanel::makeDetails() {
    m_access->setObjectName("profileAccess");
    m_access->setAccessibleName(tr("Access to draw"));
    m_access->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_findingList->setMinimumHeight(2 * fontMetrics().height());
    m_findingList->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_details = new QWidget;
    QVBoxLayout* column = makeColumn(m_details, false);
    column->setContentsMargins(6, 0, 0, 0);
    column->setSpacing(4);
    column->addWidget(m_access);
    column->addWidget(m_request, 1);
    return m_details;
}

void ProfilePanel::start() {
    const auto valueOf = [](QSpinBox* box) {
        box->interpretText();
        return static_cast<std::uint32_t>(box->value());
    };
    ProfileRequest request{
        .model = {.sectorBytes = valueOf(m_sectorBytes), .banks = valueOf(m_banks), .bankBytes = valueOf(m_bankBytes)},
        .takesLanesFromDevice = valueOf(m_lanes) == 0};
    if (!request.takesLanesFromDevice)
        request.model.lanes = valueOf(m_lanes);
    m_launch->applyTo(request);
    m_table->setFocus(); // the button is about to be disabled
    m_profiler.start(request);
}

void ProfilePanel::showState() {
    const std::optional<Diagnostic>& problem = m_profiler.problem();
    m_request->setEnabled(!m_profiler.isStale());
    if (m_profiler.isBusy()) {
        const Progress& progress = m_profiler.progress();
        m_task->showBusy(qt(progress.stage) + "…", static_cast<std::size_t>(100 * progress.fraction.value_or(0)),
                         progress.fraction ? 100 : 0);
    } else if (problem && problem->code != Code::Cancelled) {
        m_task->showIdle(
            tr("Cannot profile: %1").arg(qt((problem->file.empty() ? "" : problem->place() + ": ") + problem->message)),
            LabelRole::Error);
    } else if (m_profiler.isStale()) {
        m_task->showIdle(tr("Out of date: the experiment or the device has changed since this profile."),
                         LabelRole::Warning);
    } else if (problem) {
        m_task->showIdle(tr("Stopped."));
    } else {
        m_task->showIdle(m_profiler.profile() ? qt(launchText(*m_profiler.profile())) : QString());
    }
}

void ProfilePanel::showProfile() {
    const Profile profile = m_profiler.profile().value_or(Profile());
    const bool hasProfile = m_profiler.profile().has_value();
    m_lines->setProfile(profile, m_profiler.table());
    m_table->setHeaderHidden(!hasProfile);
    // The columns differ from one profile to the next.
    m_table->sortByColumn(ProfileModel::costColumn, Qt::DescendingOrder);
    offerSorting();
    m_details->setVisible(hasProfile);
    m_findingList->setVisible(hasProfile);
    m_note->setVisible(hasProfile);
    m_note->setText(qt(modelText(profile)));

    std::vector<TableModel::Row> rows;
    for (const ProfileFinding& finding : profile.findings)
        rows.push_back({{qt(withQuotationMarks(finding.message))}, iconOf(Severity::Warning)});
    if (rows.empty())
        rows.push_back({{qt(noFindingsText)}, iconOf(Status::Passed)});
    m_findingList->selectionModel()->clear();
    m_findings->setRows(std::move(rows));

    if (profile.findings.empty())
        m_table->setCurrentIndex(m_sortedLines->index(0, 0));
    else
        selectLine(profile.findings.front().file, profile.findings.front().line);
    showSelectedLine();
}

/// In the table's context menu, since the header takes no keys.
void ProfilePanel::offerSorting() {
    qDeleteAll(m_table->actions());
    for (int column = 0; column < m_lines->columnCount(); ++column) {
        const auto order =
            static_cast<Qt::SortOrder>(m_lines->headerData(column, Qt::Horizontal, Qt::InitialSortOrderRole).toInt());
        m_table->addAction(
            tr("Sort by %1").arg(m_lines->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()), this,
            [=, this] { m_table->sortByColumn(column, order); });
    }
}

const LineProfile* ProfilePanel::selectedLine() const {
    const std::optional<Profile>& profile = m_profiler.profile();
    const auto row = static_cast<std::size_t>(m_sortedLines->mapToSource(m_table->currentIndex()).row());
    return profile && row < profile->lines.size() ? &profile->lines[row] : nullptr;
}

void ProfilePanel::selectLine(const std::string& file, int line) {
    const std::vector<LineProfile>& lines = m_profiler.profile()->lines;
    const auto found =
        std::ranges::find_if(lines, [&](const LineProfile& each) { return each.line == line && each.file == file; });
    m_table->setCurrentIndex(m_sortedLines->mapFromSource(m_lines->index(static_cast<int>(found - lines.begin()), 0)));
    revealSelectedLine();
}

void ProfilePanel::showSelectedLine() {
    m_access->clear();
    if (const LineProfile* line = selectedLine())
        for (const AccessProfile& access : line->accesses)
            m_access->addItem((!access.writes ? tr("Read of %1")
                               : access.reads ? tr("Update of %1")
                                              : tr("Write of %1"))
                                  .arg(qt(access.text)));
    m_access->setVisible(m_access->count() > 0);
    showSelectedAccess();
    revealSelectedLine();
}

void ProfilePanel::showSelectedAccess() {
    const LineProfile* line = selectedLine();
    const auto index = static_cast<std::size_t>(m_access->currentIndex());
    if (line && index < line->accesses.size())
        m_request->showAccess(line->accesses[index], m_profiler.profile()->model);
    else
        m_request->showText(
            tr("Select a line that reads or writes a buffer or local memory, to see which addresses its lanes touch."));
}

/// The focus stays in the panel, so that the arrow keys go on to the next line. A new profile selects a line by itself,
/// and must not move the caret of a user who is in the editor.
void ProfilePanel::revealSelectedLine() {
    const LineProfile* line = selectedLine();
    QWidget* focused = window()->focusWidget();
    if (!line || m_profiler.isStale() || !isAncestorOf(focused))
        return;
    m_editor.showLine(line->file, line->line);
    focused->setFocus();
}

} // namespace clwb::ui
