#include "ui/profile/request_view.h"

#include "core/base/wording.h"
#include "core/profile/request_cost.h"
#include "ui/model/strings.h"
#include "ui/style/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace clwb::ui {
namespace {

constexpr double laneHeight = 9, sectorHeight = 14;

/// Leaves a gap to the neighbours, where there is room for one.
QRectF withGaps(const QRectF& rect) {
    const double gap = rect.width() >= 40 ? 2 : rect.width() >= 4 ? 0.5 : 0;
    return rect.adjusted(gap, 0, -gap, 0);
}

} // namespace

RequestView::RequestView() {
    setObjectName("profileRequest");
    setAccessibleName(tr("The addresses that the lanes touch"));
    setMinimumSize(160, 2 * fontMetrics().height() + 50);
}

void RequestView::showAccess(const AccessProfile& access, const HardwareModel& model) {
    m_access = access;
    m_model = model;
    const RequestCost cost = costOf(access.typical, access.space, model);
    m_isWasteful = cost.actual > cost.least;
    if (access.space == AddressSpace::Local)
        m_text = tr("%1, with up to %2 in one").arg(qt(counted(model.banks, "bank")), qt(counted(cost.actual, "word")));
    else
        m_text = tr("%1 of %2").arg(qt(counted(cost.actual, "sector")), qt(counted(model.sectorBytes, "byte")));
    if (m_isWasteful)
        m_text += tr("; %1 would do").arg(cost.least);
    setAccessibleDescription(m_text);
    update();
}

void RequestView::showText(const QString& text) {
    m_access.reset();
    m_text = text;
    setAccessibleDescription(text);
    update();
}

QRectF RequestView::laneRect(std::uint32_t lane) const {
    const double laneWidth = static_cast<double>(width()) / m_model.lanes;
    return {lane * laneWidth, fontMetrics().height() + 2.0, laneWidth, laneHeight};
}

/// Sectors that are not touched are left out, and a space stands for each run of them.
std::vector<double> RequestView::drawSectors(QPainter& painter, const QRectF& area, const QColor& color) const {
    const std::vector<MemoryUnit> sectors = unitsOf(m_access->typical, m_model.sectorBytes);
    std::map<MemoryUnit, double> starts; // in widths of a sector
    double end = 0;
    for (std::size_t i = 0; i < sectors.size(); ++i) {
        if (i > 0 && sectors[i] != MemoryUnit{sectors[i - 1].first, sectors[i - 1].second + 1})
            end += 0.4;
        starts[sectors[i]] = end;
        end += 1;
    }
    const double sectorWidth = std::min(area.width() / 4, area.width() / std::max(end, 1.0));
    const double left = area.center().x() - end * sectorWidth / 2, byteWidth = sectorWidth / m_model.sectorBytes;
    const auto rectOf = [&](const MemoryUnit& sector) {
        return QRectF(left + starts[sector] * sectorWidth, area.top(), sectorWidth, area.height());
    };
    for (const MemoryUnit& sector : sectors)
        painter.fillRect(withGaps(rectOf(sector)), tint(colors().muted, 0.3));
    std::vector<double> middles;
    for (const LaneBytes& part : m_access->typical) {
        QRectF whole;
        for (const MemoryUnit& sector : unitsOf({part}, m_model.sectorBytes)) {
            const auto offset = static_cast<double>(part.offsetBytes - sector.second * m_model.sectorBytes);
            const QRectF box = rectOf(sector);
            const QRectF bytes(box.left() + offset * byteWidth, box.top(), std::max(1.5, part.bytes * byteWidth),
                               box.height());
            painter.fillRect(bytes & withGaps(box), color);
            whole |= bytes & box;
        }
        middles.push_back(whole.center().x());
    }
    return middles;
}

/// Each bank is a column, with a block for each different word that is asked of it.
std::vector<double> RequestView::drawBanks(QPainter& painter, const QRectF& area, const QColor& color) const {
    const auto bankOf = [this](std::int64_t word) { return static_cast<std::size_t>(word % m_model.banks); };
    std::vector<int> words(m_model.banks);
    for (const MemoryUnit& word : unitsOf(m_access->typical, m_model.bankBytes))
        ++words[bankOf(word.second)];
    const double bankWidth = area.width() / m_model.banks;
    const double wordHeight = std::min(sectorHeight, area.height() / std::max(1, std::ranges::max(words)));
    for (std::size_t bank = 0; bank < words.size(); ++bank) {
        const double x = area.left() + static_cast<double>(bank) * bankWidth;
        painter.fillRect(withGaps({x, area.top(), bankWidth, area.height()}), tint(colors().muted, 0.15));
        for (int word = 0; word < words[bank]; ++word)
            painter.fillRect(withGaps({x, area.top() + word * wordHeight, bankWidth, wordHeight * 0.8}), color);
    }
    std::vector<double> middles;
    for (const LaneBytes& part : m_access->typical)
        middles.push_back(area.left() +
                          (static_cast<double>(bankOf(part.offsetBytes / m_model.bankBytes)) + 0.5) * bankWidth);
    return middles;
}

void RequestView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setPen(colors().muted);
    if (!m_access) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_text);
        return;
    }
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignTop,
                     tr("%1 of a typical request").arg(qt(counted(m_model.lanes, "lane"))));
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignBottom,
                     fontMetrics().elidedText(m_text, Qt::ElideRight, width()));

    painter.setRenderHint(QPainter::Antialiasing);
    const QColor color = !isEnabled() ? colors().muted : m_isWasteful ? colors().bad : colors().accent;
    for (std::uint32_t lane = 0; lane < m_model.lanes; ++lane) {
        const bool isActive = std::ranges::count(m_access->typical, lane, &LaneBytes::lane) > 0;
        painter.fillRect(withGaps(laneRect(lane)), isActive ? color : tint(colors().muted, 0.3));
    }
    const bool isLocal = m_access->space == AddressSpace::Local;
    const double top = laneRect(0).bottom(), bottom = height() - fontMetrics().height() - 2;
    const double targetHeight = isLocal ? (bottom - top) / 2 : sectorHeight;
    const QRectF targets(0, bottom - targetHeight, width(), targetHeight);
    const std::vector<double> middles =
        isLocal ? drawBanks(painter, targets, color) : drawSectors(painter, targets, color);
    painter.setPen(tint(color, 0.55));
    for (std::size_t i = 0; i < middles.size(); ++i)
        painter.drawLine(QPointF(laneRect(m_access->typical[i].lane).center().x(), top),
                         QPointF(middles[i], targets.top()));
}

bool RequestView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !m_access)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto lane = static_cast<std::uint32_t>(std::max(0, help->x()) / laneRect(0).width());
    QStringList lines;
    for (const LaneBytes& part : m_access->typical)
        if (part.lane == lane)
            lines.append(
                tr("Lane %1: %2 at offset %3")
                    .arg(lane)
                    .arg(qt(counted(part.bytes, "byte")), qt(grouped(static_cast<std::uint64_t>(part.offsetBytes)))));
    QToolTip::showText(help->globalPos(), lines.isEmpty() ? tr("Lane %1 is idle").arg(lane) : lines.join('\n'), this);
    return true;
}

} // namespace clwb::ui
