#pragma once

#include "core/replay/replay.h"

#include <QAbstractTableModel>

#include <set>

namespace clwb::ui {

/// A value for each work-item of a group, or for each element of a local array. Replacing the values keeps the view's
/// scroll position while the grid keeps its shape.
class GridModel : public QAbstractTableModel {
public:
    enum Role {
        IsGreyRole = Qt::UserRole, ///< the item went another way, or the cell has no value
        IsMarkedRole,
        ShareRole, ///< where the number lies from the grid's least, 0, to its greatest, 1. Nothing if all are equal
    };

    /// A header shows `first + step * section`.
    struct Numbering {
        std::uint64_t first = 0;
        std::uint64_t step = 1;
    };

    struct Contents {
        ValueGrid grid;
        Numbering columns;
        Numbering rows;
        std::set<std::size_t> marked;
        std::function<QString(const ValueGrid::Cell&)> tipOf;
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setContents(Contents contents);
    const ValueGrid& grid() const { return m_contents.grid; }
    /// The number of a cell among all of the grid's. Nothing past the end of a last row that is short.
    std::optional<std::size_t> cellAt(const QModelIndex& index) const;
    QModelIndex indexOf(std::size_t cell) const;
    /// The longest of the cells' texts.
    QString longestText() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Contents m_contents;
    double m_least = 0;
    double m_greatest = 0;
};

} // namespace clwb::ui
