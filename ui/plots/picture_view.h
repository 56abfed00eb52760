#pragma once

#include "ui/model/overview_source.h"
#include "ui/plots/picture_colors.h"

#include <QWidget>

namespace clwb::ui {

/// Arrays with a shape, side by side. They zoom and pan together, and zooming fetches detail.
class PictureView : public QWidget {
public:
    struct Subject {
        QString title;
        std::size_t array = 0; ///< an index into Report::arrays()
        Result result;
        Series series = Series::Device;
    };

    struct Options {
        std::optional<double> low; ///< of the colours, but for those of a difference; nothing to fit the values
        std::optional<double> high;
        bool showsGroups = false;
    };

    explicit PictureView(const OverviewSource& source);

    /// Fetches the values, and keeps the zoom.
    void display(const std::vector<Subject>& subjects, const Options& options);
    void zoomOut();
    /// Fetches the values under the pointer, or else at the selected place.
    void readOut();

    // These are about the pane with this title, which must be there.
    const QImage& image(const QString& title) const { return pane(title).image; }
    /// Where an element of the slice is drawn.
    QPointF pointOf(const QString& title, double row, double column) const;
    /// The pane's title, with the value under the pointer or else the selected one.
    QString caption(const QString& title) const;

protected:
    /// Gets the name of the element whose values the captions show, or an empty text.
    virtual void showPlace(const QString& name) = 0;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { fetch(); }
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override { zoomOut(); }
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    /// Selects the value under the pointer, and offers this widget's actions for it.
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Pane : Subject {
        QSizeF size;                ///< of one slice, in elements
        std::uint64_t firstRow = 0; ///< of the slice
        QRectF canvas;
        OverviewRequest shown;
        Overview overview;
        ColorScale scale;
        QImage image;
        QString readout;
    };

    const Pane& pane(const QString& title) const;
    const Pane* paneAt(QPointF point) const;
    void placePanes();
    /// Where the pane's whole slice lies at the present zoom.
    QRectF extentOf(const Pane& pane) const;
    /// From 0 to 1 across and down the slice.
    QPointF shareAt(const Pane& pane, QPointF point) const;
    OverviewRequest requestFor(const Pane& pane) const;
    void fetch();
    void color();
    void zoom(double factor, const Pane& pane, QPointF about);
    void pan(const Pane& pane, QPointF pixels);
    /// Selects the value that is drawn there. False if there is none.
    bool pickAt(QPointF point);
    void paintPane(QPainter& painter, const Pane& pane) const;
    void paintLegend(QPainter& painter, const Pane& pane) const;

    const OverviewSource& m_source;
    std::vector<Pane> m_panes;
    Options m_options;
    QPointF m_centre{0.5, 0.5}; ///< as a share of the slice
    double m_zoom = 1;
    std::optional<QPointF> m_hovered; ///< likewise
    QPointF m_pressedAt;
    QPointF m_draggedTo;
};

} // namespace clwb::ui
