#pragma once

#include "ui/model/diff_model.h"
#include "ui/style/widgets.h"

#include <QScrollBar>

namespace clwb::ui {

/// Scrolls by moving its model's window, with a scroll bar of its own that the caller places. A view's own scrolling
/// costs memory for every row.
class DiffTable : public ListView {
    Q_OBJECT

public:
    explicit DiffTable(DiffModel* model);

    QScrollBar* scrollBar() const { return m_scrollBar; }
    std::optional<std::uint64_t> current() const { return m_current; }

    void scrollToScalar(std::uint64_t first);
    /// Selects a scalar, and brings it into view.
    void goTo(std::uint64_t index);

signals:
    void scrolled();
    void selectionMoved();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    int rowsThatFit() const;
    std::uint64_t scalarsPerStep() const;
    void fitColumns();

    DiffModel* m_model;
    QScrollBar* m_scrollBar = new QScrollBar(Qt::Vertical);
    std::optional<std::uint64_t> m_current;
    int m_wheelRemainder = 0;
    bool m_isScrolling = false;
};

} // namespace clwb::ui
