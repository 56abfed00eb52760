#pragma once

#include "core/profile/profile.h"

#include <QWidget>

namespace clwb::ui {

/// Draws one request of a set: a row of lanes, each joined to the sectors or the banks that it touches.
class RequestView : public QWidget {
public:
    RequestView();

    void showAccess(const AccessProfile& access, const HardwareModel& model);
    void showText(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    /// The tooltip of a lane gives its address.
    bool event(QEvent* event) override;

private:
    /// Where each of the request's parts lies in `area`, as the x of its middle.
    std::vector<double> drawSectors(QPainter& painter, const QRectF& area, const QColor& color) const;
    std::vector<double> drawBanks(QPainter& painter, const QRectF& area, const QColor& color) const;
    QRectF laneRect(std::uint32_t lane) const;

    std::optional<AccessProfile> m_access;
    HardwareModel m_model;
    bool m_isWasteful = false;
    QString m_text; ///< the caption, or what stands in place of a drawing
};

} // namespace clwb::ui
