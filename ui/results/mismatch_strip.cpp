#include "ui/results/mismatch_strip.h"

#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace clwb::ui {

MismatchStrip::MismatchStrip(const DiffModel& model) : m_model(model) {
    setObjectName("mismatchStrip");
    setAccessibleName(tr("Where the mismatches lie"));
    setToolTip(tr("The whole buffer from left to right. Tall marks are mismatches; click to go there."));
    setCursor(Qt::PointingHandCursor);
    setFixedHeight(16);
}

void MismatchStrip::paintEvent(QPaintEvent*) {
    const Result& result = m_model.result();
    if (result.scalars() == 0)
        return;
    QPainter painter(this);
    painter.fillRect(rect().adjusted(0, 5, 0, -5), result.compared > 0 ? tint(colors().good, 0.45) : colors().border);
    const auto boxOf = [this](double first, double count, double total) {
        const double size = std::max(3.0, count / total * width());
        return QRectF(std::min(first / total * width(), width() - size), 1, size, height() - 2);
    };
    const auto stretches = static_cast<double>(result.mismatchMap.size());
    for (std::size_t i = 0; i < result.mismatchMap.size(); ++i)
        if (result.mismatchMap[i] > 0)
            painter.fillRect(boxOf(static_cast<double>(i), 1, stretches), colors().bad);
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
