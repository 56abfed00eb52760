#include "ui/tune/tune_map.h"

#include "core/base/wording.h"
#include "core/report/verdict.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <map>
#include <numeric>

namespace clwb::ui {

struct TuneMap::Grid {
    using Cell = std::pair<int, int>;

    Grid(const Tuning& tuning, const QWidget& widget) {
        std::vector<std::size_t> shown(tuning.axes.size());
        std::iota(shown.begin(), shown.end(), 0);
        std::ranges::stable_partition(shown, [&](std::size_t axis) { return tuning.axes[axis].second.size() > 1; });
        const auto indexIn = [&](const TunePoint& point, std::size_t slot) {
            return slot < shown.size() ? static_cast<int>(values[slot].indexOf(qt(point.values[shown[slot]].second)))
                                       : 0;
        };
        for (std::size_t slot = 0; slot < 2 && slot < shown.size(); ++slot) {
            names[slot] = qt(tuning.axes[shown[slot]].first);
            values[slot] = qt(tuning.axes[shown[slot]].second);
        }
        for (const std::size_t index : tuning.ranking())
            points.try_emplace({indexIn(tuning.points[index], 1), indexIn(tuning.points[index], 0)}, index);
        const int line = widget.fontMetrics().height() + 4;
        area = QRectF(widget.rect()).adjusted(4 * line, 2 * line, -8, -2 * line);
        size = {area.width() / static_cast<double>(values[1].size()),
                std::min(3.0 * line, area.height() / static_cast<double>(values[0].size()))};
    }

    QRectF boxOf(Cell cell) const {
        return {area.topLeft() + QPointF(cell.first * size.width(), cell.second * size.height()), size};
    }

    std::array<QString, 2> names; ///< down, then across
    std::array<QStringList, 2> values{{{QString()}, {QString()}}};
    std::map<Cell, std::size_t> points; ///< by column and row
    QRectF area;
    QSizeF size;
};

TuneMap::TuneMap(const Tuning& tuning) : m_tuning(tuning) {
    setObjectName("tuneMap");
    setAccessibleName(tr("Heat map of the points; the table has the same figures"));
    setMinimumWidth(260);
}

void TuneMap::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    painter.setPen(colors().muted);
    if (m_tuning.points.empty())
        return painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                                tr("The times fill a heat map here."));
    const Grid grid(m_tuning, *this);
    const double line = grid.area.top() / 2;
    const auto write = [&](const QRectF& box, const QString& text) {
        if (fontMetrics().horizontalAdvance(text) <= box.width() && fontMetrics().height() <= box.height() + 4)
            painter.drawText(box, Qt::AlignCenter, text);
    };
    write({grid.area.left(), 0, grid.area.width(), line}, grid.names[1]);
    write({0, line, grid.area.left(), line},
          fontMetrics().elidedText(grid.names[0], Qt::ElideRight, static_cast<int>(grid.area.left())));
    for (int column = 0; column < grid.values[1].size(); ++column)
        write({grid.boxOf({column, 0}).left(), line, grid.size.width(), line}, grid.values[1][column]);
    for (int row = 0; row < grid.values[0].size(); ++row)
        write({0, grid.boxOf({0, row}).top(), grid.area.left(), grid.size.height()}, grid.values[0][row]);
    write({0, grid.boxOf({0, static_cast<int>(grid.values[0].size())}).top() + 4, static_cast<double>(width()), line},
          m_tuning.axes.size() > 2 ? tr("Greener is faster; each cell has its best point.")
                                   : tr("Greener is faster. The best is framed."));
    const TunePoint* best = m_tuning.best();
    for (const auto& [cell, index] : grid.points) {
        const RunSummary& run = m_tuning.points[index].run;
        const QRectF box = grid.boxOf(cell).adjusted(1, 1, -1, -1);
        const double speed = run.counts() ? std::min(1.0, best->run.time->medianNs / run.time->medianNs) : 0;
        painter.fillRect(box, run.counts() ? tint(colors().good, 0.04 + 0.5 * speed * speed) : tint(colors().bad));
        painter.setPen(run.counts() ? colors().text : colors().bad);
        write(box, run.counts() ? qt(durationText(run.time->medianNs)) : "✕");
        painter.setPen(QPen(colors().text, 2));
        if (&m_tuning.points[index] == best)
            painter.drawRect(box.adjusted(1, 1, -1, -1));
    }
}

void TuneMap::mousePressEvent(QMouseEvent* event) {
    const Grid grid(m_tuning, *this);
    for (const auto& [cell, index] : grid.points)
        if (grid.boxOf(cell).contains(event->position()))
            emit clicked(index);
}

} // namespace clwb::ui
