#pragma once

#include "core/authoring/regions.h"

#include <QWidget>

namespace clwb::ui {

/// One buffer as a bar, on which its regions are dragged out, moved and resized. It only reports what the user did.
class RegionBar : public QWidget {
    Q_OBJECT

public:
    struct Region {
        QString name;
        ElementRange range;
    };
    struct Contents {
        QString name;
        ElementType type;
        std::uint64_t count = 1;
        std::uint64_t alignment = 1; ///< in elements
        bool snaps = true;
        std::vector<Region> regions;
        QString selected; ///< a region's name, which may be on another bar
    };

    RegionBar();

    void setContents(Contents contents);
    const Contents& contents() const { return m_contents; }
    /// Where the boundary before this element is drawn, in the first lane.
    QPoint pointOf(std::uint64_t element) const;

signals:
    /// The user has picked a region, or the whole buffer if the name is empty.
    void picked(const QString& region);
    void drawn(clwb::ElementRange range);
    void moved(const QString& region, clwb::ElementRange range);
    void removeRequested(const QString& region);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Grip { New, Start, End, Body };
    struct Drag {
        Grip grip = Grip::New;
        std::size_t region = 0;
        QPoint from;
        std::optional<ElementRange> range; ///< once the pointer has really moved
    };

    QRectF track() const;
    QRectF rectOf(ElementRange range, std::size_t lane) const;
    std::uint64_t elementAt(double x) const;
    std::uint64_t step() const { return m_contents.snaps ? m_contents.alignment : 1; }
    Drag gripAt(QPoint point) const;
    ElementRange draggedTo(double x) const;
    void paintRegion(QPainter& painter, const QString& name, ElementRange range, std::size_t lane,
                     const QColor& color) const;

    Contents m_contents;
    std::vector<std::size_t> m_lanes; ///< regions that overlap lie in different lanes
    std::size_t m_laneCount = 1;
    std::optional<Drag> m_drag;
};

/// Describes a range, as in "elements 256 to 511 · bytes 1,024 to 2,047"
QString rangeText(ElementRange range, const ElementType& type);

} // namespace clwb::ui
