#include "ui/style/plot.h"

#include "ui/style/theme.h"

namespace clwb::ui {
namespace {

template <class Ticker>
class LabelledTicker : public Ticker {
public:
    explicit LabelledTicker(std::function<QString(double)> text) : m_text(std::move(text)) {}

protected:
    QString getTickLabel(double tick, const QLocale&, QChar, int) override { return m_text(tick); }

private:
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
    const auto ticker = QSharedPointer<LabelledTicker<QCPAxisTickerLog>>::create(std::move(text));
    ticker->setLogBase(base);
    ticker->setTickCount(14);
    axis->setScaleType(QCPAxis::stLogarithmic);
    axis->setTicker(ticker);
}

void Plot::labelTicks(QCPAxis* axis, std::function<QString(double)> text) {
    axis->setTicker(QSharedPointer<LabelledTicker<QCPAxisTicker>>::create(std::move(text)));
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

void Plot::paintEvent(QPaintEvent* event) {
    if (plottableCount() > 0)
        return QCustomPlot::paintEvent(event);
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    painter.setPen(colors().muted);
    painter.drawText(rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
}

} // namespace clwb::ui
