#include "ui/debug/variables_view.h"

#include "ui/style/theme.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace clwb::ui {
namespace {

class VariableDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        const bool isValue = index.column() == VariablesModel::ValueColumn;
        const bool lacksValue = isValue && !index.data(VariablesModel::IsSetRole).toBool();
        option->font.setItalic(lacksValue);
        if (lacksValue || index.column() == VariablesModel::TypeColumn)
            option->palette.setBrush(QPalette::Text, colors().muted);
        if (!index.data(VariablesModel::HasChangedRole).toBool())
            return;
        option->font.setBold(isValue);
        option->backgroundBrush = tint(colors().warning);
    }
};

std::string pathAt(const QModelIndex& index) {
    return index.data(VariablesModel::PathRole).toString().toStdString();
}

} // namespace

VariablesView::VariablesView(DebugController& debugger) : ListView("variables", tr("Variables")), m_debugger(debugger) {
    setModel(m_model);
    setItemDelegate(new VariableDelegate(this));
    setRootIsDecorated(true);
    setIndentation(14);
    // The widths are fixed, so that the values stay in one place while stepping.
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::Interactive);
    header()->setSectionResizeMode(VariablesModel::ValueColumn, QHeaderView::Stretch);
    setColumnWidth(VariablesModel::NameColumn, fontMetrics().averageCharWidth() * 17);
    setColumnWidth(VariablesModel::TypeColumn, fontMetrics().averageCharWidth() * 17);
    connect(this, &QTreeView::expanded, this, [this](const QModelIndex& index) { m_openPaths.insert(pathAt(index)); });
    connect(this, &QTreeView::collapsed, this, [this](const QModelIndex& index) { m_openPaths.erase(pathAt(index)); });
    const auto select = [this](const QModelIndex& index) {
        if (!m_isRefreshing && index.isValid())
            m_debugger.selectVariable(pathAt(index));
    };
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, select);
    connect(this, &QTreeView::clicked, this, select);
    connect(&debugger, &DebugController::moved, this, &VariablesView::refresh);
    refresh();
}

void VariablesView::refresh() {
    const QScopedValueRollback refreshing(m_isRefreshing, true);
    const int position = verticalScrollBar()->value();
    m_model->setVariables(m_debugger.hasStep() ? m_debugger.stack()[m_debugger.frame()].variables
                                               : std::vector<ShownValue>());
    for (const std::string& path : m_openPaths)
        expand(m_model->indexOf(path));
    setAutoScroll(false);
    setCurrentIndex(m_model->indexOf(m_debugger.variable()));
    setAutoScroll(true);
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(position);
}

} // namespace clwb::ui
