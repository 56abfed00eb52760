#pragma once

#include "ui/model/value_grid_model.h"

#include <QScrollBar>
#include <QTableView>

namespace clwb::ui {

class DiffTable;

/// Shows a ValueGridModel. Like DiffTable, it scrolls by moving its model's window. Its selection is that of the list.
class ValueGrid : public QWidget {
    Q_OBJECT

public:
    ValueGrid(RunController& runs, DiffModel& list, DiffTable& listView);

signals:
    /// The user has selected a value, which may be one of another field than the list shows.
    void picked(std::size_t array, std::uint64_t scalar);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void scrollTo(std::uint64_t row, std::uint64_t column);
    void followSelection();
    void widenColumns();
    bool moveByKey(int key);

    DiffTable& m_listView;
    ValueGridModel* m_model;
    QTableView* m_table = new QTableView;
    QScrollBar* m_down = new QScrollBar(Qt::Vertical);
    QScrollBar* m_across = new QScrollBar(Qt::Horizontal);
    bool m_isScrolling = false;
};

} // namespace clwb::ui
