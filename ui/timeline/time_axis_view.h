#pragma once

#include <QWidget>

#include <cstdint>

namespace clwb::ui {

/// What all timelines share: an axis of time above lanes, whose titles are in a gutter at the left. The wheel zooms, a
/// drag pans, and the pointer shows a command's details.
class TimeAxisView : public QWidget {
public:
    /// Shows every command.
    virtual void fitAll() = 0;
    double shownNs() const { return m_shownNs; }

protected:
    static constexpr int axisHeight = 22;
    static constexpr int lanePadding = 5;

    TimeAxisView(const char* name, const QString& accessibleName);

    /// Plain text, or empty if no command is there.
    virtual QString tipAt(QPoint position) const = 0;
    /// Called when the user has zoomed or panned.
    virtual void moved() {}

    int gutter() const { return m_gutter; }
    void setGutter(int pixels) { m_gutter = pixels; }
    /// Shows this stretch of time, with a margin.
    void showRange(std::int64_t fromNs, std::int64_t toNs);
    void centerOn(std::int64_t timeNs);
    double xOf(std::int64_t timeNs) const;
    double timeAt(double x) const { return m_fromNs + (x - m_gutter) * nsPerPixel(); }

    /// The ticks, with lines down to `bottom`.
    void paintAxis(QPainter& painter, double bottom) const;
    void paintLaneTitle(QPainter& painter, double top, double bottom, const QString& title, const QString& note) const;
    /// A running command, with its text if there is room.
    void paintCommand(QPainter& painter, const QRectF& box, const QColor& color, const QString& text) const;

    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    double nsPerPixel() const;
    void zoom(double factor, double aboutX);
    void pan(double pixels);

    double m_fromNs = 0;
    double m_shownNs = 1;
    double m_dragX = 0;
    int m_gutter = 0;
};

} // namespace clwb::ui
