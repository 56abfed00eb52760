#include "ui/model/profile_model.h"

#include "ui/model/strings.h"

namespace clwb::ui {

void ProfileModel::setProfile(const Profile& profile, const ProfileTable& table) {
    beginResetModel();
    m_profile = profile;
    m_table = table;
    endResetModel();
}

int ProfileModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_profile.lines.size());
}

int ProfileModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
}

QVariant ProfileModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const auto row = static_cast<std::size_t>(index.row());
    const ProfileTable::Cell& cell = m_table.columns[static_cast<std::size_t>(index.column())].cells[row];
    switch (role) {
    case Qt::DisplayRole:
        return qt(cell.text);
    case sortRole:
        return cell.value;
    case Qt::ToolTipRole:
        return plainTip(qt(lineDetailsText(m_profile, m_profile.lines[row])));
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    default:
        return {};
    }
}

QVariant ProfileModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const ProfileTable::Column& column = m_table.columns[static_cast<std::size_t>(section)];
    const bool isNumber = section > 0 && section + 1 < columnCount();
    switch (role) {
    case Qt::DisplayRole:
        return qt(column.title);
    case Qt::ToolTipRole:
        return plainTip(qt(column.meaning));
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter | (isNumber ? Qt::AlignRight : Qt::AlignLeft));
    case Qt::InitialSortOrderRole:
        return static_cast<int>(isNumber ? Qt::DescendingOrder : Qt::AscendingOrder);
    default:
        return {};
    }
}

} // namespace clwb::ui
