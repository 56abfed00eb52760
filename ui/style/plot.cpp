#include "ui/style/plot.h"

#include "ui/style/theme.h"

namespace clwb::ui {
namespace {

template <class Ticker>
class LabelledTicker : public Ticker {
public:
    LabelledTicker(const QCPAxis& axis, std::function<QString(double)> text) : m_axis(axis), m_text(std::move(text)) {}

protected:
    QString getTickLabel(double tick, const QLocale&, QChar, int) override { return m_text(tick); }

    /// Leaves out each tick whose label would touch the one before it, or repeat it.
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        const QFontMetrics metrics(m_axis.tickLabelFont());
        QVector<double> kept;
        for (const double tick : Ticker::createTickVector(step, range)) {
            const QString label = m_text(tick);
            const int room =
                m_axis.orientation() == Qt::Vertical ? metrics.height() + 2 : metrics.horizontalAdvance(label) + 12;
            if (kept.isEmpty() || !range.contains(kept.back()) ||
                (std::abs(m_axis.coordToPixel(tick) - m_axis.coordToPixel(kept.back())) >= room &&
                 label != m_text(kept.back())))
                kept.append(tick);
        }
        return kept;
    }

private:
    const QCPAxis& m_axis;
    std::function<QString(double)> m_text;
};

} // namespace

Plot::Plot(const char* name, const QString& accessibleName) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setLocale(QLocale::c());
    setMinimumSize(160, 110);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignLeft);
    applyTheme();
    connect(&Theme::instance(), &Theme::changed, this, [this] {
        applyTheme();
        replot(rpQueuedReplot);
    });
}

void Plot::applyTheme() {
    setBackground(colors().base);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setBasePen(colors().border);
        axis->setTickPen(colors().border);
        axis->setSubTicks(false);
        axis->setTickLabelColor(colors().muted);
        axis->setLabelColor(colors().muted);
        axis->grid()->setPen(tint(colors().muted, 0.15));
        axis->grid()->setZeroLinePen(tint(colors().muted, 0.4));
    }
    legend->setBrush(colors().base);
    legend->setBorderPen(colors().border);
    legend->setTextColor(colors().text);
    legend->setRowSpacing(0);
}

void Plot::makeLogarithmic(QCPAxis* axis, double base, std::function<QString(double)> text) {
    const auto ticker = QSharedPointer<LabelledTicker<QCPAxisTickerLog>>::create(*axis, std::move(text));
    ticker->setLogBase(base);
    ticker->setTickCount(14);
    axis->setScaleType(QCPAxis::stLogarithmic);
    axis->setTicker(ticker);
}

void Plot::labelTicks(QCPAxis* axis, std::function<QString(double)> text) {
    axis->setTicker(QSharedPointer<LabelledTicker<QCPAxisTicker>>::create(*axis, std::move(text)));
}

QCPGraph* Plot::addSeries(const QString& name, std::size_t series) {
    using Style = QCPScatterStyle;
    constexpr std::array markers{Style::ssDisc,    Style::ssSquare, Style::ssTriangle, Style::ssTriangleInverted,
                                 Style::ssDiamond, Style::ssCross};
    QCPGraph* graph = addGraph();
    graph->setName(name);
    graph->setPen(QPen(colors().series[series % markers.size()], 1.6));
    graph->setScatterStyle(Style(markers[series % markers.size()], 7));
    return graph;
}

void Plot::fitAndDraw() {
    rescaleAxes();
    xAxis->scaleRange(1.06);
    yAxis->scaleRange(1.12);
    replot(rpQueuedReplot);
}

/// The ticks are chosen before the axes get their new lengths, so they are chosen once more.
void Plot::resizeEvent(QResizeEvent* event) {
    QCustomPlot::resizeEvent(event);
    if (plottableCount() > 0)
        replot(rpQueuedReplot);
}

void Plot::paintEvent(QPaintEvent* event) {
    if (plottableCount() > 0)
        return QCustomPlot::paintEvent(event);
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    painter.setPen(colors().muted);
    painter.drawText(rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
}

} // namespace clwb::ui
