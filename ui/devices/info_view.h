#pragma once

#include "core/queries/info_rows.h"
#include "ui/style/widgets.h"

#include <QStandardItemModel>

namespace clwb::ui {

/// Rows of properties in their groups, with the selected one in full beneath them.
class InfoView : public QWidget {
public:
    InfoView(const char* name, bool showsGroups);

    /// `titles` are the headers of the value columns. With several columns, the rows that differ are marked.
    void setRows(const QStringList& titles, std::vector<InfoRow> rows);
    const std::vector<InfoRow>& rows() const { return m_rows; }
    ListView& list() const { return *m_list; }

    /// Puts the selected rows on the clipboard, or all of them if none is selected.
    void copy() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    const InfoRow* rowAt(const QModelIndex& index) const;
    void fitColumns();
    void showDetail();

    bool m_showsGroups;
    QStringList m_titles;
    std::vector<InfoRow> m_rows;
    QStandardItemModel* m_model = new QStandardItemModel(this);
    ListView* m_list;
    QLabel* m_detail = makeLabel({}, LabelRole::Hint);
};

} // namespace clwb::ui
