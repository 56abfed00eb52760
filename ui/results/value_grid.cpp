#include "ui/results/value_grid.h"

#include "ui/results/diff_table.h"
#include "ui/style/theme.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QTimer>

namespace clwb::ui {
namespace {

constexpr int narrowestGridColumn = 40;

class GridCellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (!index.data(DiffModel::IsMismatchRole).toBool())
            return;
        option->palette.setBrush(QPalette::Text, colors().bad);
        option->backgroundBrush = tint(colors().bad);
        option->font.setUnderline(true); // so that it differs in more than colour
    }
};

/// A scroll bar's range is an int, so in a huge grid one step covers several rows or columns.
std::uint64_t itemsPerStep(std::uint64_t total) {
    return (total >> 30) + 1;
}

} // namespace

ValueGrid::ValueGrid(RunController& runs, DiffModel& list, DiffTable& listView)
    : m_listView(listView), m_model(new ValueGridModel(runs, list, this)) {
    m_table->setObjectName("valueGrid");
    m_table->setAccessibleName(tr("Values as a grid"));
    m_table->setModel(m_model);
    m_table->setItemDelegate(new GridCellDelegate(m_table));
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setSelectionMode(QTableView::SingleSelection);
    m_table->setTabKeyNavigation(false);
    m_table->setAutoScroll(false);
    m_table->setWordWrap(false);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->addActions(listView.actions());
    for (QHeaderView* header : {m_table->horizontalHeader(), m_table->verticalHeader()}) {
        header->setSectionResizeMode(QHeaderView::Fixed);
        header->setSectionsClickable(false);
        header->setHighlightSections(false);
        header->setMinimumSectionSize(1);
    }
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setDefaultSectionSize(narrowestGridColumn);
    m_down->setAccessibleName(tr("First row"));
    m_across->setAccessibleName(tr("First column"));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(m_table, 0, 0);
    grid->addWidget(m_down, 0, 1);
    grid->addWidget(m_across, 1, 0);
    m_table->installEventFilter(this);
    m_table->viewport()->installEventFilter(this);

    for (const QScrollBar* bar : {m_down, m_across})
        connect(bar, &QScrollBar::valueChanged, this, [this] {
            if (!m_isScrolling)
                scrollTo(static_cast<std::uint64_t>(m_down->value()) * itemsPerStep(m_model->totalRows()),
                         static_cast<std::uint64_t>(m_across->value()) * itemsPerStep(m_model->totalColumns()));
        });
    // It is queued, since showing another field resets the model under the view's own handling of the click.
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (m_isScrolling || !index.isValid())
            return;
        const auto cell = m_model->cellAt(m_model->firstRow() + static_cast<std::uint64_t>(index.row()),
                                          m_model->firstColumn() + static_cast<std::uint64_t>(index.column()));
        QTimer::singleShot(0, this, [this, cell] { emit picked(cell.array, cell.scalar); });
    });
    connect(&list, &DiffModel::modelReset, this, [this] {
        m_table->horizontalHeader()->setDefaultSectionSize(narrowestGridColumn);
        followSelection();
    });
    connect(&list, &DiffModel::pageArrived, m_table->viewport(), qOverload<>(&QWidget::update));
    connect(&listView, &DiffTable::selectionMoved, this, &ValueGrid::followSelection);
    connect(m_model, &ValueGridModel::valuesArrived, this, &ValueGrid::widenColumns);
}

void ValueGrid::scrollTo(std::uint64_t row, std::uint64_t column) {
    if (!isVisible() || m_isScrolling)
        return;
    const QScopedValueRollback scrolling(m_isScrolling, true);
    const QSize room = m_table->viewport()->size();
    m_model->setWindow(row, column, std::max(1, room.height() / m_table->verticalHeader()->defaultSectionSize()),
                       std::max(1, room.width() / m_table->horizontalHeader()->defaultSectionSize()));
    const auto fit = [](QScrollBar* bar, std::uint64_t first, int shown, std::uint64_t total) {
        const std::uint64_t step = itemsPerStep(total);
        bar->setRange(0, static_cast<int>((total - static_cast<std::uint64_t>(shown) + step - 1) / step));
        bar->setPageStep(shown);
        bar->setValue(static_cast<int>(first / step));
    };
    fit(m_down, m_model->firstRow(), m_model->rowCount(), m_model->totalRows());
    fit(m_across, m_model->firstColumn(), m_model->columnCount(), m_model->totalColumns());
    m_table->selectionModel()->clear();
    if (const auto scalar = m_listView.current(); scalar && m_model->totalRows() > 0) {
        const auto [selectedRow, selectedColumn] = m_model->rowAndColumnOf(*scalar);
        const auto within = [](std::uint64_t offset) {
            return static_cast<int>(std::min<std::uint64_t>(offset, INT_MAX));
        };
        m_table->setCurrentIndex(
            m_model->index(within(selectedRow - m_model->firstRow()), within(selectedColumn - m_model->firstColumn())));
    }
}

void ValueGrid::followSelection() {
    std::uint64_t row = m_model->firstRow(), column = m_model->firstColumn();
    scrollTo(row, column); // which tells how many rows and columns fit
    const auto scalar = m_listView.current();
    if (!scalar || m_model->rowCount() == 0 || m_table->currentIndex().isValid())
        return;
    const auto bringIntoView = [](std::uint64_t& first, int count, std::uint64_t wanted) {
        const auto shown = static_cast<std::uint64_t>(count);
        if (wanted + 1 == first || wanted == first + shown) // one step over the edge
            first = wanted < first ? wanted : first + 1;
        else if (wanted - first >= shown)
            first = wanted - std::min(wanted, shown / 2);
    };
    const auto [selectedRow, selectedColumn] = m_model->rowAndColumnOf(*scalar);
    bringIntoView(row, m_model->rowCount(), selectedRow);
    bringIntoView(column, m_model->columnCount(), selectedColumn);
    scrollTo(row, column);
}

/// Columns never get narrower for one result, so that they stand still while it scrolls.
void ValueGrid::widenColumns() {
    constexpr int margins = 18;
    int widest = 0;
    for (int column = 0; column < m_model->columnCount(); ++column) {
        widest = std::max(widest, fontMetrics().horizontalAdvance(
                                      m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()));
        for (int row = 0; row < m_model->rowCount(); ++row)
            widest = std::max(widest, fontMetrics().horizontalAdvance(m_model->index(row, column).data().toString()));
    }
    if (widest + margins <= m_table->horizontalHeader()->defaultSectionSize())
        return;
    const bool wasSelectionInView = m_table->currentIndex().isValid();
    m_table->horizontalHeader()->setDefaultSectionSize(widest + margins);
    if (wasSelectionInView)
        followSelection();
    else
        scrollTo(m_model->firstRow(), m_model->firstColumn());
}

bool ValueGrid::moveByKey(int key) {
    const int page = m_model->rowCount();
    const std::map<int, QPoint> moves{{Qt::Key_Left, {-1, 0}},       {Qt::Key_Right, {1, 0}},
                                      {Qt::Key_Up, {0, -1}},         {Qt::Key_Down, {0, 1}},
                                      {Qt::Key_PageUp, {0, -page}},  {Qt::Key_PageDown, {0, page}},
                                      {Qt::Key_Home, {-INT_MAX, 0}}, {Qt::Key_End, {INT_MAX, 0}}};
    if (!moves.contains(key) || page == 0)
        return false;
    const auto moved = [](std::uint64_t from, int by, std::uint64_t total) {
        return static_cast<std::uint64_t>(
            std::clamp<std::int64_t>(static_cast<std::int64_t>(from) + by, 0, static_cast<std::int64_t>(total) - 1));
    };
    const auto [row, column] = m_model->rowAndColumnOf(m_listView.current().value_or(0));
    const auto cell = m_model->cellAt(moved(row, moves.at(key).y(), m_model->totalRows()),
                                      moved(column, moves.at(key).x(), m_model->totalColumns()));
    emit picked(cell.array, cell.scalar);
    return true;
}

bool ValueGrid::eventFilter(QObject* watched, QEvent* event) {
    const bool isViewport = watched == m_table->viewport();
    if (isViewport && event->type() == QEvent::Show)
        QTimer::singleShot(0, this, &ValueGrid::followSelection);
    if (isViewport && event->type() == QEvent::Resize)
        QTimer::singleShot(0, this, [this] { scrollTo(m_model->firstRow(), m_model->firstColumn()); });
    if (isViewport && event->type() == QEvent::Wheel) {
        const QPoint turn = static_cast<QWheelEvent*>(event)->angleDelta();
        static_cast<QObject*>(std::abs(turn.x()) > std::abs(turn.y()) ? m_across : m_down)->event(event);
        event->accept();
        return true;
    }
    return event->type() == QEvent::KeyPress && moveByKey(static_cast<QKeyEvent*>(event)->key());
}

} // namespace clwb::ui
