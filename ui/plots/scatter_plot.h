#pragma once

#include "ui/model/overview_source.h"
#include "ui/plots/chart.h"
#include "ui/style/plot.h"

#include <QComboBox>

namespace clwb::ui {

/// A point for each element, at two of its lanes, two fields of its struct, or its values in two buffers.
class ScatterPlot : public Plot, public Chart {
public:
    explicit ScatterPlot(const OverviewSource& source);

    void reset() override;
    void refresh() override { fetch(false); }
    void followSelection() override { update(); }
    QWidget* makeControls() override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// One lane of one of Report::arrays().
    struct Coordinate {
        QString name;
        std::size_t array = 0;
        unsigned lanes = 1;
        unsigned lane = 0;
    };

    struct Point {
        QPointF at;
        std::uint64_t element = 0;
    };

    void listCoordinates();
    void fetch(bool fitsAxes);
    /// The overviews come in pairs, for x and for y.
    void display(const std::vector<OverviewRequest>& requests, const std::vector<Overview>& overviews, bool fitsAxes);
    void equalizeScales();
    void pickNear(QPoint pixel);

    const OverviewSource& m_source;
    std::vector<Coordinate> m_coordinates;
    QComboBox* m_x = new QComboBox(this);
    QComboBox* m_y = new QComboBox(this);
    std::vector<Point> m_points;
    QPoint m_pressedAt;
    bool m_isZoomed = false;
};

} // namespace clwb::ui
