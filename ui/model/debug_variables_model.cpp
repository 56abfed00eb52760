#include "ui/model/debug_variables_model.h"

#include "core/base/wording.h"
#include "ui/model/strings.h"

namespace clwb::ui {

void VariablesModel::setVariables(std::vector<ShownValue> variables) {
    beginResetModel();
    m_root.parts = std::move(variables);
    m_nodes.resize(1);
    for (std::size_t node = 0; node < m_nodes.size(); ++node) {
        m_nodes[node].firstChild = m_nodes.size();
        ShownValue& value = *m_nodes[node].value;
        if (value.omittedParts > 0)
            value.parts.push_back({.name = "…",
                                   .state = ShownValue::State::NotRecorded,
                                   .text = counted(value.omittedParts, "more element")});
        for (ShownValue& part : value.parts)
            m_nodes.push_back({&part, node});
    }
    endResetModel();
}

QModelIndex VariablesModel::indexOfNode(std::size_t node) const {
    if (node == 0)
        return {};
    return createIndex(static_cast<int>(node - m_nodes[m_nodes[node].parent].firstChild), 0, node);
}

QModelIndex VariablesModel::indexOf(const std::string& path) const {
    // From the end, since an inner variable hides an outer one of the same name.
    for (std::size_t node = m_nodes.size(); node-- > 1 && !path.empty();)
        if (m_nodes[node].value->path == path)
            return indexOfNode(node);
    return {};
}

QModelIndex VariablesModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent))
        return {};
    return createIndex(row, column, m_nodes[parent.internalId()].firstChild + static_cast<std::size_t>(row));
}

QModelIndex VariablesModel::parent(const QModelIndex& child) const {
    return indexOfNode(m_nodes[child.internalId()].parent);
}

int VariablesModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(m_nodes[parent.internalId()].value->parts.size());
}

int VariablesModel::columnCount(const QModelIndex&) const {
    return TypeColumn + 1;
}

QVariant VariablesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const ShownValue& value = *m_nodes[index.internalId()].value;
    switch (role) {
    case Qt::DisplayRole:
        if (index.column() == ValueColumn)
            return (value.hasChanged ? "• " : "") + qt(value.text);
        return qt(index.column() == NameColumn ? value.name : value.type);
    case Qt::ToolTipRole:
        return plainTip(qt(value.type + " " + value.path + " = " + value.text) +
                        (value.hasChanged ? QObject::tr("\nThis step set it.") : QString()));
    case PathRole:
        return qt(value.path);
    case HasChangedRole:
        return value.hasChanged;
    case IsSetRole:
        return value.state == ShownValue::State::Set;
    default:
        return {};
    }
}

QVariant VariablesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return QStringList{QObject::tr("Variable"), QObject::tr("Value after this step"), QObject::tr("Type")}.value(
        section);
}

} // namespace clwb::ui
