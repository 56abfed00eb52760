#pragma once

#include "core/report/timeline.h"
#include "ui/timeline/time_axis_view.h"

namespace clwb::ui {

/// A lane for the host and for each queue.
class TimelineView : public TimeAxisView {
public:
    TimelineView();

    void setReport(Report report);
    const Timeline& timeline() const { return m_timeline; }
    /// Shows every command, or only those of the steps.
    void fit(bool stepsOnly);
    void fitAll() override { fit(false); }
    /// Where a command's running phase is drawn.
    QRectF boxOf(const Span& span) const;

protected:
    QString tipAt(QPoint position) const override;
    void paintEvent(QPaintEvent* event) override;

private:
    double rowHeight() const;
    double topOf(std::size_t lane) const;
    void paintSpans(QPainter& painter) const;
    void paintWaits(QPainter& painter) const;
    void paintLaneTitles(QPainter& painter) const;

    Report m_report;
    Timeline m_timeline;
};

} // namespace clwb::ui
