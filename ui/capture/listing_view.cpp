#include "ui/capture/listing_view.h"

#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QHeaderView>
#include <QShortcut>
#include <QTabBar>

namespace clwb::ui {
namespace {

QIcon iconOfKeeping(Keeping::Kind kind) {
    return kind == Keeping::Kind::Kept          ? icon("pin-angle-fill", &Colors::good)
           : kind == Keeping::Kind::KeptInDoubt ? iconOf(Severity::Warning)
           : kind == Keeping::Kind::Pending     ? icon("hourglass-split", &Colors::muted)
                                                : icon("x-lg", &Colors::bad);
}

} // namespace

ListingView::ListingView() : QSplitter(Qt::Vertical) {
    m_transfers->fitColumnsTo({"000.000000 s", "migrate", "0,000.0 MiB", "Queue", "unfinished"});
    m_transfers->setEmptyText(tr("Reads, writes, copies, fills and maps appear here."));
    m_tabs->setAccessibleName(tr("Commands"));
    m_tabs->addTab(makeLaunches(), {});
    m_tabs->addTab(m_transfers, {});
    auto* lists = new QSplitter;
    split(lists, "kernelsAndLaunches", m_kernels, m_tabs, {3300, 6700});
    split(this, "timelineAndLists", makeTimeline(), lists, {3200, 6800});

    connect(m_kernels, &KernelTotalsView::kernelChosen, this, [this] {
        showKernel();
        m_tabs->setCurrentIndex(0);
        // A kernel's kept launch is the one that the user is most likely after.
        for (const auto& chosen : m_indexed->listing.chosen)
            if (const auto index = m_indexed->findLaunch(chosen.first);
                m_kernels->kernel() && index && m_launchRows->rowOf(*index))
                return select({false, *index});
        if (m_kernels->kernel())
            select({false, m_launchRows->indexAt(0)});
        showSelection(false);
    });
    connect(m_kernels, &QTreeView::doubleClicked, this, &ListingView::activate);
    connect(m_launches, &QTableView::doubleClicked, this, &ListingView::activate);
    for (QWidget* list : std::initializer_list<QWidget*>{m_kernels, m_launches})
        for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
            new QShortcut(key, list, this, &ListingView::activate, Qt::WidgetShortcut);
    connect(m_open, &QPushButton::clicked, this, &ListingView::activate);
    connect(m_timeline, &CaptureTimeline::launchActivated, this, &ListingView::activate);
    connect(m_timeline, &CaptureTimeline::clicked, this, &ListingView::select);
    // The tabs are wide enough for any count, so that they stand still while it grows.
    m_tabs->tabBar()->setStyleSheet(QStringLiteral("QTabBar::tab { min-width: %1px; }")
                                        .arg(fontMetrics().horizontalAdvance(withCount(tr("Transfers"), 4'000'000))));
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] { showSelection(false); });
    for (const LongListView* list : {m_launches, m_transfers})
        connect(list->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] { showSelection(true); });
    setListing(m_indexed);
}

QWidget* ListingView::makeTimeline() {
    QToolButton* all =
        makeButton("showAllCalls", "arrows-angle-expand", tr("All"), tr("Show the whole capture (Home)"));
    connect(all, &QToolButton::clicked, m_timeline, &CaptureTimeline::fitAll);
    connect(m_zoom, &QToolButton::clicked, m_timeline, &CaptureTimeline::zoomToSelected);
    QLabel* hint = makeLabel(tr("Launches are in colour, and transfers are grey. Scroll to zoom, and drag to pan."),
                             LabelRole::Hint);
    hint->setWordWrap(false);
    QHBoxLayout* controls = makeRow({hint, nullptr, m_zoom, all});
    controls->setContentsMargins(10, 1, 6, 1);
    auto* panel = new QWidget;
    QVBoxLayout* column = makeColumn(panel, false);
    column->addLayout(controls);
    column->addWidget(makeScrolling(m_timeline), 1);
    return panel;
}

QWidget* ListingView::makeLaunches() {
    m_launchRows->setIcons(iconOfKeeping);
    m_launches->fitColumnsTo({"0000000", "", "0,000 × 0,000", "00 × 00", "Queue", "unfinished"});
    connect(m_launches->horizontalHeader(), &QHeaderView::geometriesChanged, this, &ListingView::fitKernelColumn);
    m_launches->setEmptyText(tr("Every launch appears here."));
    m_details->setObjectName("launchDetails");
    m_details->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_open->setObjectName("openLaunch");
    QHBoxLayout* footer = makeRow({m_details, m_open});
    footer->setContentsMargins(10, 4, 6, 4);
    footer->setStretch(0, 1);
    auto* panel = new QWidget;
    QVBoxLayout* column = makeColumn(panel, false);
    column->addWidget(m_launches, 1);
    column->addLayout(footer);
    return panel;
}

void ListingView::setListing(std::shared_ptr<const IndexedListing> indexed) {
    const auto before = selected();
    const bool hasOtherKernels = indexed->totals.size() != m_indexed->totals.size();
    m_indexed = std::move(indexed);
    m_timeline->setListing(m_indexed);
    m_kernels->setListing(m_indexed);
    m_launchRows->setListing(m_indexed);
    m_transferRows->setListing(m_indexed);
    showKernel();
    if (hasOtherKernels)
        fitKernelColumn();
    // A saved listing may number the kernels otherwise than the live one did, which resets a filtered list.
    if (before && !before->isTransfer && !selected() && before->index < m_indexed->listing.launches.size())
        select(*before);
    m_tabs->setTabText(0, withCount(tr("Launches"), m_indexed->listing.launches.size()));
    m_tabs->setTabText(1, withCount(tr("Transfers"), m_indexed->listing.transfers.size()));
    showSelection(false);
}

/// As wide as the longest name, if that leaves some room for the last column.
void ListingView::fitKernelColumn() {
    constexpr int kernelColumn = 1, padding = 16, leastWidth = 90;
    int wanted = 0, room = m_launches->viewport()->width() -
                           fontMetrics().horizontalAdvance(tr("Kept; output varies")) - 2 * padding;
    for (const capturing::KernelTotal& total : m_indexed->totals)
        wanted = std::max(wanted, fontMetrics().horizontalAdvance(qt(m_indexed->listing.names[total.name])) + padding);
    for (int column = 0; column + 1 < m_launchRows->columnCount(); ++column)
        room -= column == kernelColumn ? 0 : m_launches->columnWidth(column);
    m_launches->setColumnWidth(kernelColumn, std::max(leastWidth, std::min(wanted, room)));
}

void ListingView::showKernel() {
    m_launchRows->setKernel(m_kernels->kernel());
    m_timeline->setKernel(m_kernels->kernel());
}

std::optional<CaptureTimeline::Place> ListingView::selected() const {
    const bool isTransfer = m_tabs->currentWidget() == m_transfers;
    const QModelIndex current = (isTransfer ? m_transfers : m_launches)->currentIndex();
    if (!current.isValid())
        return std::nullopt;
    return CaptureTimeline::Place{isTransfer, (isTransfer ? m_transferRows : m_launchRows)->indexAt(current.row())};
}

void ListingView::select(CaptureTimeline::Place place) {
    const CapturedCallsModel* rows = place.isTransfer ? m_transferRows : m_launchRows;
    LongListView* list = place.isTransfer ? m_transfers : m_launches;
    if (!rows->rowOf(place.index))
        m_kernels->chooseAll();
    m_tabs->setCurrentIndex(place.isTransfer ? 1 : 0);
    list->setCurrentIndex(rows->index(rows->rowOf(place.index).value(), 0));
    list->scrollTo(list->currentIndex());
}

void ListingView::showSelection(bool reveals) {
    const auto place = selected();
    m_timeline->select(place, reveals);
    m_zoom->setEnabled(place.has_value());
    if (!place || place->isTransfer) {
        m_details->setText(tr("Double-click a launch to open it as an experiment."));
        m_open->setText(tr("Open in the Workbench"));
        return m_open->setEnabled(false);
    }
    constexpr int longestDetails = 500;
    const capturing::LogEntry& launch = m_indexed->listing.launches[place->index];
    const Keeping keeping = keepingOf(*m_indexed, launch);
    m_details->setText(
        tr("Launch %1. %2").arg(QString::number(launch.launch), keeping.details.simplified().left(longestDetails)));
    m_open->setText(keeping.kind == Keeping::Kind::NotChosen ? tr("Run again to keep it…")
                                                             : tr("Open in the Workbench"));
    m_open->setEnabled(keeping.kind != Keeping::Kind::Impossible);
}

void ListingView::activate() {
    if (const auto place = selected(); place && !place->isTransfer)
        emit launchActivated(place->index);
}

} // namespace clwb::ui
