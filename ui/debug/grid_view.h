#pragma once

#include "ui/model/debug_grid_model.h"

#include <QTableView>

namespace clwb::ui {

/// A dense table of values, each shaded by its size.
class GridView : public QTableView {
    Q_OBJECT

public:
    GridView(const char* name, const QString& accessibleName);

    /// Scrolls to the first marked cell.
    void setContents(GridModel::Contents contents);
    const ValueGrid& grid() const { return m_model->grid(); }

signals:
    /// By a click or by Enter.
    void chosen(std::size_t cell);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void choose(const QModelIndex& index);

    GridModel* m_model = new GridModel(this);
};

} // namespace clwb::ui
