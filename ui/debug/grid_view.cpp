#include "ui/debug/grid_view.h"

#include "ui/style/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace clwb::ui {
namespace {

constexpr int cellMargin = 5;

class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool isGrey = index.data(GridModel::IsGreyRole).toBool();
        painter->save();
        painter->fillRect(option.rect, isGrey
                                           ? tint(colors().muted, 0.16)
                                           : tint(colors().accent, 0.35 * index.data(GridModel::ShareRole).toDouble()));
        painter->setPen(isGrey ? colors().muted : colors().text);
        const QRect inner = option.rect.adjusted(cellMargin - 1, 0, -cellMargin, 0);
        painter->drawText(inner, Qt::AlignRight | Qt::AlignVCenter,
                          option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, inner.width()));
        if (index.data(GridModel::IsMarkedRole).toBool()) {
            painter->setPen(QPen(colors().series[1], 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter->drawRect(option.rect.adjusted(1, 1, -1, -1));
        } else if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(QPen(colors().text, 1, Qt::DotLine));
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }
        painter->restore();
    }
};

} // namespace

GridView::GridView(const char* name, const QString& accessibleName) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setModel(m_model);
    setItemDelegate(new CellDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setSelectionMode(NoSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerPixel);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSectionResizeMode(QHeaderView::Fixed);
        header->setSectionsClickable(false);
        header->setMinimumSectionSize(1);
        header->setResizeContentsPrecision(0);
    }
    verticalHeader()->setStyleSheet("QHeaderView::section { padding: 0 5px; border: none; }");
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    connect(this, &QTableView::clicked, this, &GridView::choose);
}

void GridView::setContents(GridModel::Contents contents) {
    constexpr int widestCell = 220;
    const std::string oldTitle = grid().title;
    const std::set<std::size_t> marked = contents.marked;
    m_model->setContents(std::move(contents));
    const QString lastHeader =
        m_model->headerData(m_model->columnCount() - 1, Qt::Horizontal, Qt::DisplayRole).toString();
    int width = std::max(fontMetrics().horizontalAdvance(m_model->longestText()) + 2 * cellMargin + 4,
                         fontMetrics().horizontalAdvance(lastHeader + "0") + 16);
    // While one thing is shown, its columns only grow, so that they stay in place from step to step.
    if (oldTitle == grid().title)
        width = std::max(width, horizontalHeader()->defaultSectionSize());
    horizontalHeader()->setDefaultSectionSize(std::min(width, widestCell));
    if (marked.empty())
        return;
    executeDelayedItemsLayout();
    setCurrentIndex(m_model->indexOf(*marked.begin()));
    scrollTo(currentIndex());
}

void GridView::choose(const QModelIndex& index) {
    if (const auto cell = m_model->cellAt(index))
        emit chosen(*cell);
}

void GridView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space)
        choose(currentIndex());
    else
        QTableView::keyPressEvent(event);
}

} // namespace clwb::ui
