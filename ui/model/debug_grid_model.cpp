#include "ui/model/debug_grid_model.h"

#include "ui/model/strings.h"

#include <cmath>

namespace clwb::ui {
namespace {

std::optional<double> finiteNumberIn(const ValueGrid::Cell& cell) {
    if (cell.wentAnotherWay || !cell.value.number || !std::isfinite(cell.value.number->real()))
        return std::nullopt;
    return cell.value.number->real();
}

/// Cells are kept narrow, so that many fit. The tooltip has all of a fraction's digits, or why there is no value.
QString shortTextOf(const ValueGrid::Cell& cell) {
    constexpr int shownDigits = 4;
    if (cell.wentAnotherWay)
        return "–";
    if (cell.value.state != ShownValue::State::Set)
        return cell.value.state == ShownValue::State::NeverSet ? "unset" : "?";
    if (const auto number = finiteNumberIn(cell); number && *number != std::trunc(*number)) {
        // A fraction must not be rounded into what looks like a whole number.
        if (const QString rounded = QString::number(*number, 'g', shownDigits);
            rounded.toDouble() != std::round(*number))
            return rounded;
    }
    return qt(cell.value.text);
}

} // namespace

void GridModel::setContents(Contents contents) {
    contents.grid.columns = std::max<std::size_t>(1, contents.grid.columns);
    const bool keepsShape =
        contents.grid.columns == grid().columns && contents.grid.cells.size() == grid().cells.size();
    if (!keepsShape)
        beginResetModel();
    m_contents = std::move(contents);
    m_least = HUGE_VAL;
    m_greatest = -HUGE_VAL;
    for (const ValueGrid::Cell& cell : grid().cells) {
        if (const auto number = finiteNumberIn(cell)) {
            m_least = std::min(m_least, *number);
            m_greatest = std::max(m_greatest, *number);
        }
    }
    if (!keepsShape) {
        endResetModel();
    } else if (rowCount() > 0) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
        emit headerDataChanged(Qt::Vertical, 0, rowCount() - 1);
    }
}

std::optional<std::size_t> GridModel::cellAt(const QModelIndex& index) const {
    const std::size_t cell =
        static_cast<std::size_t>(index.row()) * grid().columns + static_cast<std::size_t>(index.column());
    return index.isValid() && cell < grid().cells.size() ? std::optional(cell) : std::nullopt;
}

QModelIndex GridModel::indexOf(std::size_t cell) const {
    return index(static_cast<int>(cell / grid().columns), static_cast<int>(cell % grid().columns));
}

QString GridModel::longestText() const {
    QString longest;
    for (const ValueGrid::Cell& cell : grid().cells)
        if (const QString text = shortTextOf(cell); text.size() > longest.size())
            longest = text;
    return longest;
}

int GridModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>((grid().cells.size() + grid().columns - 1) / grid().columns);
}

int GridModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(std::min(grid().columns, grid().cells.size()));
}

QVariant GridModel::data(const QModelIndex& index, int role) const {
    const auto at = cellAt(index);
    if (!at)
        return {};
    const ValueGrid::Cell& cell = grid().cells[*at];
    switch (role) {
    case Qt::DisplayRole:
        return shortTextOf(cell);
    case Qt::ToolTipRole:
        return plainTip(m_contents.tipOf(cell));
    case Qt::AccessibleTextRole:
        return m_contents.tipOf(cell);
    case IsGreyRole:
        return cell.wentAnotherWay || cell.value.state != ShownValue::State::Set;
    case IsMarkedRole:
        return m_contents.marked.contains(*at);
    case ShareRole:
        // The numbers are halved, since the difference of two doubles may overflow.
        if (const auto number = finiteNumberIn(cell); number && m_greatest / 2 > m_least / 2)
            return (*number / 2 - m_least / 2) / (m_greatest / 2 - m_least / 2);
        return {};
    default:
        return {};
    }
}

QVariant GridModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | Qt::AlignRight);
    if (role != Qt::DisplayRole)
        return {};
    const Numbering& numbering = orientation == Qt::Horizontal ? m_contents.columns : m_contents.rows;
    return QString::number(numbering.first + numbering.step * static_cast<std::uint64_t>(section));
}

} // namespace clwb::ui
