#include "ui/results/mismatch_strip.h"

#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>
#include <numeric>
#include <span>

namespace clwb::ui {

MismatchStrip::MismatchStrip(const DiffModel& model) : m_model(model) {
    setObjectName("mismatchStrip");
    setAccessibleName(tr("Where the mismatches lie"));
    setToolTip(tr("The whole buffer from left to right. The taller a red mark, the more of the values there differ. "
                  "Click to go there."));
    setCursor(Qt::PointingHandCursor);
    setFixedHeight(18);
}

void MismatchStrip::paintEvent(QPaintEvent*) {
    const Result& result = m_model.result();
    if (result.scalars() == 0)
        return;
    QPainter painter(this);
    painter.fillRect(rect().adjusted(0, 1, 0, -1), result.compared > 0 ? tint(colors().good, 0.2) : colors().border);
    const auto boxOf = [this](double first, double count, double total) {
        const double size = std::max(3.0, count / total * width());
        return QRectF(std::min(first / total * width(), width() - size), 1, size, height() - 2);
    };
    // Each mark stands for the stretches under three pixels. A single mismatch among them still makes the lowest mark.
    constexpr double lowestMark = 3;
    const std::size_t stretches = result.mismatchMap.size(),
                      marks = std::min(stretches, static_cast<std::size_t>(width() / 3));
    for (std::size_t mark = 0; mark < marks; ++mark) {
        const std::size_t first = mark * stretches / marks, end = (mark + 1) * stretches / marks;
        const std::span counts = std::span(result.mismatchMap).subspan(first, end - first);
        const double wrong = std::accumulate(counts.begin(), counts.end(), 0.0),
                     part = static_cast<double>(counts.size()) / static_cast<double>(stretches),
                     share = std::min(1.0, wrong / (part * static_cast<double>(result.scalars())));
        QRectF box =
            boxOf(static_cast<double>(first), static_cast<double>(counts.size()), static_cast<double>(stretches));
        box.setTop(box.bottom() - std::lerp(lowestMark, box.height(), share));
        if (wrong > 0)
            painter.fillRect(box, colors().bad);
    }
    painter.setPen(colors().text);
    painter.drawRect(
        boxOf(static_cast<double>(m_model.first()), m_model.rowCount(), static_cast<double>(result.scalars()))
            .adjusted(0, -1, -1, 0));
}

std::uint64_t MismatchStrip::scalarAt(double x) const {
    const std::uint64_t scalars = m_model.result().scalars();
    return std::min(scalars - 1, static_cast<std::uint64_t>(std::max(0.0, x) / width() * static_cast<double>(scalars)));
}

void MismatchStrip::mousePressEvent(QMouseEvent* event) {
    const Result& result = m_model.result();
    const std::vector<std::uint64_t>& map = result.mismatchMap;
    // A mark is hard to hit, so a click within a few pixels of it counts.
    for (const double margin : {0, 2, 4}) {
        const auto stretchAt = [&](double x) {
            return scalarAt(event->position().x() + x) * map.size() / result.scalars();
        };
        for (std::uint64_t stretch = map.empty() ? 1 : stretchAt(-margin); !map.empty() && stretch <= stretchAt(margin);
             ++stretch)
            if (map[stretch] > 0)
                return emit clicked(stretch * result.scalars() / map.size(), true);
    }
    mouseMoveEvent(event);
}

void MismatchStrip::mouseMoveEvent(QMouseEvent* event) {
    if (m_model.result().scalars() > 0)
        emit clicked(scalarAt(event->position().x()), false);
}

} // namespace clwb::ui
