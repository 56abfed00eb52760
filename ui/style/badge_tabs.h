#pragma once

#include "ui/style/theme.h"

#include <QTabWidget>

namespace clwb::ui {

/// Tabs that can show a count or a dot in their corner. A badge takes no room, so no tab moves when one appears.
class BadgeTabs : public QTabWidget {
public:
    BadgeTabs();

    /// An empty text removes the page's badge.
    void setBadge(QWidget* page, const QString& text, QColor Colors::*color = &Colors::accent);
    /// A count of zero has no badge.
    void setCount(QWidget* page, std::size_t count, QColor Colors::*color = &Colors::accent);
    void setDot(QWidget* page, bool hasDot);
    QString badge(int index) const;
};

} // namespace clwb::ui
