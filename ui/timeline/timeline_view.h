#pragma once

#include "core/report/timeline.h"

#include <QWidget>

namespace clwb::ui {

/// A lane for the host and for each queue. The wheel zooms, a drag pans, and the pointer shows a command's details.
class TimelineView : public QWidget {
public:
    TimelineView();

    void setReport(Report report);
    const Timeline& timeline() const { return m_timeline; }
    /// Shows every command, or only those of the steps.
    void fit(bool stepsOnly);
    /// Where a command's running phase is drawn.
    QRectF boxOf(const Span& span) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    double xOf(std::int64_t timeNs) const;
    double nsPerPixel() const;
    double rowHeight() const;
    double topOf(std::size_t lane) const;
    void zoom(double factor, double aboutX);
    void paintAxis(QPainter& painter) const;
    void paintSpans(QPainter& painter) const;
    void paintWaits(QPainter& painter) const;
    void paintLaneTitles(QPainter& painter) const;

    Report m_report;
    Timeline m_timeline;
    double m_fromNs = 0;
    double m_shownNs = 1;
    double m_dragX = 0;
    int m_gutter = 0;
};

} // namespace clwb::ui
