#pragma once

#include "core/profile/profile_text.h"

#include <QAbstractTableModel>

namespace clwb::ui {

/// A row for each of a profile's lines, in their order.
class ProfileModel : public QAbstractTableModel {
public:
    /// The number behind a cell's text.
    static constexpr int sortRole = Qt::UserRole;
    static constexpr int costColumn = 1;

    using QAbstractTableModel::QAbstractTableModel;

    /// `table` is that of the profile.
    void setProfile(const Profile& profile, const ProfileTable& table);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Profile m_profile;
    ProfileTable m_table;
};

} // namespace clwb::ui
