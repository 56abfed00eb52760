#pragma once

#include "ui/model/indexed_listing.h"
#include "ui/model/table_model.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// A capture's kernels by their total time, below a row for all of them. The chosen kernel stays chosen as the order
/// changes.
class KernelTotalsView : public ListView {
    Q_OBJECT

public:
    KernelTotalsView();

    void setListing(std::shared_ptr<const IndexedListing> indexed);
    /// An index into the listing's names, or nothing for all kernels.
    std::optional<std::uint32_t> kernel() const;
    void chooseAll() { setCurrentIndex(m_rows->index(0, 0)); }

signals:
    void kernelChosen();

private:
    std::shared_ptr<const IndexedListing> m_indexed = std::make_shared<IndexedListing>();
    TableModel* m_rows;
};

} // namespace clwb::ui
