#include "ui/capture/kernel_totals_view.h"

#include "core/base/wording.h"
#include "ui/capture/capture_timeline.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace clwb::ui {
namespace {

/// Underlines a kernel's name with a bar in its colour, as long as its share of the time. The row's data is a list of
/// the kernel's rank and its share.
class ShareDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(0, 5);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        if (const QVariantList share = index.data(Qt::UserRole).toList(); !share.isEmpty())
            painter->fillRect(option.rect.left() + 7, option.rect.bottom() - 3,
                              std::max(4, qRound(share[1].toDouble() * (option.rect.width() - 9))), 3,
                              colorOfKernel(share[0].toUInt()));
    }
};

TableModel::Row rowOfTotal(const QString& name, const capturing::KernelTotal& total, double share) {
    const auto totalNs = static_cast<double>(total.totalNs);
    const bool isTimed = total.timedLaunches > 0;
    return {.cells = {name, qt(grouped(total.launches)), isTimed ? qt(durationText(totalNs)) : QString(),
                      isTimed ? QString::number(100 * share, 'f', 0) : QString()},
            .tip = isTimed ? QObject::tr("%1\n%2 on average, over %3 of %4 launches")
                                 .arg(name, qt(durationText(totalNs / static_cast<double>(total.timedLaunches))),
                                      qt(grouped(total.timedLaunches)), qt(grouped(total.launches)))
                           : name};
}

} // namespace

KernelTotalsView::KernelTotalsView()
    : ListView("capturedKernels", tr("Kernels by total time")),
      m_rows(new TableModel({tr("Kernel"), tr("Count"), tr("Total"), "%"}, this)) {
    for (const int column : {1, 2, 3})
        m_rows->alignRight(column);
    setModel(m_rows);
    setItemDelegateForColumn(0, new ShareDelegate(this));
    setTextElideMode(Qt::ElideMiddle);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    setEmptyText(tr("The kernels appear here, by their total time on the device."));
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, &KernelTotalsView::kernelChosen);
}

std::optional<std::uint32_t> KernelTotalsView::kernel() const {
    const int row = currentIndex().row();
    return row > 0 ? std::optional(m_indexed->totals[static_cast<std::size_t>(row - 1)].name) : std::nullopt;
}

void KernelTotalsView::setListing(std::shared_ptr<const IndexedListing> indexed) {
    const QSignalBlocker quiet(this);
    const std::string chosen = kernel() ? m_indexed->listing.names[*kernel()] : "";
    m_indexed = std::move(indexed);
    capturing::KernelTotal all;
    for (const capturing::KernelTotal& total : m_indexed->totals)
        all = {0, all.launches + total.launches, all.timedLaunches + total.timedLaunches, all.totalNs + total.totalNs};
    std::vector<TableModel::Row> rows;
    if (all.launches > 0)
        rows.push_back(rowOfTotal(tr("All kernels"), all, 1));
    const std::vector<std::uint32_t> ranks = kernelRanksOf(*m_indexed);
    int current = 0;
    for (const capturing::KernelTotal& total : m_indexed->totals) {
        const std::string& name = m_indexed->listing.names[total.name];
        const double share = static_cast<double>(total.totalNs) / std::max(1.0, static_cast<double>(all.totalNs));
        if (name == chosen)
            current = static_cast<int>(rows.size());
        rows.emplace_back(rowOfTotal(qt(name), total, share)).data = QVariantList{ranks[total.name], share};
    }
    m_rows->setRows(std::move(rows));
    if (currentIndex().row() != current)
        setCurrentIndex(m_rows->index(current, 0));
}

} // namespace clwb::ui
