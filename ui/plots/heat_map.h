#pragma once

#include "ui/model/overview_source.h"

#include <QImage>
#include <QWidget>

namespace clwb::ui {

/// A result with a shape, as a heat map, or as a picture if it has three lanes or more. Zooming fetches detail.
class HeatMap : public QWidget {
public:
    explicit HeatMap(const OverviewSource& source);

    /// Zooms out to the whole result, and fetches its values again.
    void reset();
    const QImage& image() const { return m_image; }
    /// Where an element is drawn.
    QPointF pointOf(double row, double column) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override { reset(); }
    void keyPressEvent(QKeyEvent* event) override;
    /// Selects the value under the pointer, and offers this widget's actions for it.
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    QRectF canvas() const;
    double pixelsPerElement() const;
    QPointF elementAt(QPointF point) const;
    void zoom(double factor, QPointF about);
    void fetch();
    /// Selects the value that is drawn there. False if there is none.
    bool pickAt(QPointF point);

    const OverviewSource& m_source;
    QPointF m_centre; ///< in elements
    double m_zoom = 1;
    OverviewRequest m_shown;
    Overview m_overview;
    QImage m_image;
    QPointF m_pressedAt;
    QPointF m_draggedTo;
};

} // namespace clwb::ui
