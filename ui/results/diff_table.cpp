#include "ui/results/diff_table.h"

#include "ui/style/icons.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <utility>

namespace clwb::ui {
namespace {

int rowHeightOf(const QFontMetrics& metrics) {
    return std::max(metrics.height(), 16) + 3;
}

/// Gives all rows one height, and marks the mismatches.
class RowDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {QStyledItemDelegate::sizeHint(option, index).width(), rowHeightOf(option.fontMetrics)};
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        const bool isMismatch = index.data(DiffModel::IsMismatchRole).toBool();
        const bool isInput = index.data(DiffModel::IsInputRole).toBool();
        option->palette.setBrush(QPalette::Text, isInput ? colors().muted : isMismatch ? colors().bad : colors().text);
        if (!isMismatch)
            return;
        option->backgroundBrush = tint(colors().bad);
        if (index.column() == 0) {
            option->features |= QStyleOptionViewItem::HasDecoration;
            option->icon = iconOf(Severity::Error);
        }
    }
};

std::uint64_t shifted(std::uint64_t index, std::int64_t by) {
    return by < 0 ? index - std::min(index, static_cast<std::uint64_t>(-by)) : index + static_cast<std::uint64_t>(by);
}

} // namespace

DiffTable::DiffTable(DiffModel* model) : ListView("diff", tr("Values")), m_model(model) {
    setModel(model);
    setItemDelegate(new RowDelegate(this));
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAutoScroll(false);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    m_scrollBar->setAccessibleName(tr("Position in the buffer"));
    connect(m_scrollBar, &QScrollBar::valueChanged, this, [this](int value) {
        if (!m_isScrolling)
            scrollToScalar(static_cast<std::uint64_t>(value) * scalarsPerStep());
    });
    connect(model, &DiffModel::modelReset, this, [this] { m_current.reset(); });
    connect(model, &DiffModel::pageArrived, this, &DiffTable::fitColumns);
}

int DiffTable::rowsThatFit() const {
    return std::max(1, viewport()->height() / rowHeightOf(fontMetrics()));
}

/// A scroll bar's range is an int, so for a huge result one step covers several scalars.
std::uint64_t DiffTable::scalarsPerStep() const {
    return (m_model->result().scalars() >> 30) + 1;
}

/// Each column gets what its values need, and an equal share of the rest.
void DiffTable::fitColumns() {
    constexpr int margins = 12, iconWidth = 22;
    std::vector<int> widths;
    int spare = viewport()->width();
    for (int column = 0; column < m_model->columnCount(); ++column) {
        // The delegate's size hints would say the same, ten times more slowly.
        int width =
            fontMetrics().horizontalAdvance(m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
        for (int row = 0; row < m_model->rowCount(); ++row)
            width = std::max(width, fontMetrics().horizontalAdvance(m_model->index(row, column).data().toString()));
        spare -=
            widths.emplace_back(width + margins + (column == 0 && m_model->result().mismatches > 0 ? iconWidth : 0));
    }
    // When the width is short, the inputs' columns are hidden to leave room for the compared values.
    for (std::size_t input = m_model->result().inputs.size(); input > 0 && spare < 0; --input)
        spare += std::exchange(widths[input], 0);
    const auto shown = static_cast<int>(std::ranges::count_if(widths, [](int width) { return width > 0; }));
    for (int column = 0; const int width : widths) {
        setColumnHidden(column, width == 0);
        setColumnWidth(column++, width + std::max(0, spare) / shown);
    }
}

void DiffTable::scrollToScalar(std::uint64_t first) {
    const QScopedValueRollback scrolling(m_isScrolling, true);
    m_model->setWindow(first, rowsThatFit());
    const auto rows = static_cast<std::uint64_t>(m_model->rowCount());
    const std::uint64_t step = scalarsPerStep();
    m_scrollBar->setRange(0, static_cast<int>((m_model->result().scalars() - rows + step - 1) / step));
    m_scrollBar->setPageStep(static_cast<int>(rows));
    m_scrollBar->setValue(static_cast<int>(m_model->first() / step));
    if (m_current && *m_current - m_model->first() < rows)
        setCurrentIndex(m_model->index(static_cast<int>(*m_current - m_model->first()), 0));
    else
        selectionModel()->clear();
    emit scrolled();
}

void DiffTable::goTo(std::uint64_t index) {
    if (m_model->result().scalars() == 0)
        return;
    m_current = index = std::min(index, m_model->result().scalars() - 1);
    emit selectionMoved();
    const std::uint64_t first = m_model->first();
    const auto rows = static_cast<std::uint64_t>(rowsThatFit());
    if (index - first < rows)
        scrollToScalar(first);
    else if (index + 1 == first || index == first + rows) // one step over the edge
        scrollToScalar(index < first ? index : first + 1);
    else
        scrollToScalar(index - std::min(index, rows / 3));
}

void DiffTable::resizeEvent(QResizeEvent* event) {
    ListView::resizeEvent(event);
    scrollToScalar(m_model->first());
    fitColumns();
}

void DiffTable::wheelEvent(QWheelEvent* event) {
    constexpr int anglePerRow = 40;
    if (event->angleDelta().y() == 0)
        return ListView::wheelEvent(event);
    m_wheelRemainder -= event->angleDelta().y();
    scrollToScalar(shifted(m_model->first(), m_wheelRemainder / anglePerRow));
    m_wheelRemainder %= anglePerRow;
}

void DiffTable::keyPressEvent(QKeyEvent* event) {
    const std::map<int, std::int64_t> steps{{Qt::Key_Up, -1},
                                            {Qt::Key_Down, 1},
                                            {Qt::Key_PageUp, -rowsThatFit()},
                                            {Qt::Key_PageDown, rowsThatFit()},
                                            {Qt::Key_Home, -INT64_MAX},
                                            {Qt::Key_End, INT64_MAX}};
    if (const auto step = steps.find(event->key()); step != steps.end())
        goTo(shifted(m_current.value_or(m_model->first()), step->second));
    else
        ListView::keyPressEvent(event);
}

void DiffTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    ListView::currentChanged(current, previous);
    if (m_isScrolling || !current.isValid())
        return;
    m_current = m_model->first() + static_cast<std::uint64_t>(current.row());
    emit selectionMoved();
}

} // namespace clwb::ui
