#pragma once

#include <qcustomplot.h>

namespace clwb::ui {

/// A plot whose colours follow the theme.
class Plot : public QCustomPlot {
public:
    Plot(const char* name, const QString& accessibleName);

    /// Makes an axis logarithmic, with a tick at each power of `base`, labelled by `text`.
    static void makeLogarithmic(QCPAxis* axis, double base, std::function<QString(double)> text);
    /// Labels a linear axis's ticks.
    static void labelTicks(QCPAxis* axis, std::function<QString(double)> text);
    /// Adds a line with the `series`-th colour and marker, so that lines differ in more than colour.
    QCPGraph* addSeries(const QString& name, std::size_t series);
    /// Fits the axes to the data with a margin, and draws.
    void fitAndDraw();
    void setEmptyText(const QString& text) { m_emptyText = text; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void applyTheme();

    QString m_emptyText;
};

} // namespace clwb::ui
