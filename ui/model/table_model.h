#pragma once

#include <QAbstractTableModel>
#include <QIcon>

#include <vector>

namespace clwb::ui {

/// A few rows of read-only text. Replacing them keeps the view's selection and scroll position.
class TableModel : public QAbstractTableModel {
public:
    struct Row {
        QStringList cells;
        QIcon icon;    ///< in the first column
        QString tip;   ///< if empty, each cell's text is its tooltip
        QVariant data; ///< under Qt::UserRole, for a delegate
    };

    TableModel(QStringList headers, QObject* parent);

    void setRows(std::vector<Row> rows);
    /// Changing the headers also removes the rows.
    void setHeaders(const QStringList& headers);
    void alignRight(int column) { m_rightAligned.append(column); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList m_headers;
    std::vector<Row> m_rows;
    QList<int> m_rightAligned;
};

} // namespace clwb::ui
