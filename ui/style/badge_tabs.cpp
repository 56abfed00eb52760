#include "ui/style/badge_tabs.h"

#include <QPainter>
#include <QTabBar>

namespace clwb::ui {
namespace {

constexpr QChar badgeDot(0x2022);

struct Badge {
    QString text;
    QColor Colors::*color = &Colors::accent;
};

class BadgeBar : public QTabBar {
protected:
    void paintEvent(QPaintEvent* event) override {
        QTabBar::paintEvent(event);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        QFont small = font();
        small.setPixelSize(9);
        small.setBold(true);
        painter.setFont(small);
        for (int tab = 0; tab < count(); ++tab) {
            const auto badge = tabData(tab).value<Badge>();
            if (badge.text.isEmpty() || !isTabVisible(tab))
                continue;
            const bool isDot = badge.text == badgeDot;
            const double across = isDot ? 6 : std::max(12, painter.fontMetrics().horizontalAdvance(badge.text) + 5);
            const QRectF pill(std::min<double>(tabRect(tab).right() - (isDot ? 8 : 10), width() - across),
                              tabRect(tab).top() + (isDot ? 6 : 1), across, isDot ? 6 : 12);
            painter.setPen(Qt::NoPen);
            painter.setBrush(colors().*badge.color);
            painter.drawRoundedRect(pill, 6, 6);
            painter.setPen(colors().base);
            if (!isDot)
                painter.drawText(pill, Qt::AlignCenter, badge.text);
        }
    }
};

} // namespace

BadgeTabs::BadgeTabs() {
    setTabBar(new BadgeBar);
    tabBar()->setDrawBase(false);
}

void BadgeTabs::setBadge(QWidget* page, const QString& text, QColor Colors::*color) {
    const int tab = indexOf(page);
    tabBar()->setTabData(tab, QVariant::fromValue(Badge{text, color}));
    tabBar()->setAccessibleTabName(tab, text.isEmpty() ? QString() : tabText(tab) + " " + text);
    tabBar()->update();
}

void BadgeTabs::setCount(QWidget* page, std::size_t count, QColor Colors::*color) {
    constexpr std::size_t most = 99;
    setBadge(page, count == 0 ? QString() : QString::number(std::min(count, most)) + (count > most ? "+" : ""), color);
}

void BadgeTabs::setDot(QWidget* page, bool hasDot) {
    setBadge(page, hasDot ? badgeDot : QString());
}

QString BadgeTabs::badge(int index) const {
    return tabBar()->tabData(index).value<Badge>().text;
}

} // namespace clwb::ui
