#pragma once

#include "core/replay/replay.h"

#include <QAbstractItemModel>

namespace clwb::ui {

/// The variables of one call as a tree of names, values and types.
class VariablesModel : public QAbstractItemModel {
public:
    enum Column { NameColumn, ValueColumn, TypeColumn };
    enum Role {
        PathRole = Qt::UserRole, ///< the ShownValue::path
        HasChangedRole,
        IsSetRole,
    };

    using QAbstractItemModel::QAbstractItemModel;

    void setVariables(std::vector<ShownValue> variables);
    /// Not valid if no variable or part has this path.
    QModelIndex indexOf(const std::string& path) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Node {
        ShownValue* value = nullptr;
        std::size_t parent = 0;
        std::size_t firstChild = 0; ///< its children are consecutive
    };

    QModelIndex indexOfNode(std::size_t node) const;

    ShownValue m_root;
    std::vector<Node> m_nodes{{&m_root}}; ///< an index's internal id is its place here
};

} // namespace clwb::ui
