#pragma once

#include "core/report/diagnostic.h"

#include <QColor>
#include <QFont>
#include <QObject>

namespace clwb::ui {

enum class ThemeMode { System, Light, Dark };
constexpr auto namesOf(ThemeMode) {
    return std::array{"System", "Light", "Dark"};
}

struct Colors {
    QColor window, base, text, muted, border, accent, good, bad, warning;
    QColor keyword, type, builtIn, number, string, preprocessor;
    std::array<QColor, 6> series; ///< for regions, bars and plots
};

/// The application's colours. Widgets that keep a colour, and do not just paint with it, follow changed().
class Theme : public QObject {
    Q_OBJECT

public:
    static Theme& instance();

    void apply(ThemeMode mode);
    /// All of apply() but the style sheet, which slows the putting together of widgets.
    void prepare(ThemeMode mode);
    const Colors& colors() const { return m_colors; }

signals:
    void changed();

private:
    Theme();

    bool m_systemIsDark;
    Colors m_colors;
};

inline const Colors& colors() {
    return Theme::instance().colors();
}

/// `amount` of `color` over the background of text.
QColor tint(const QColor& color, double amount = 0.14);
QColor colorOf(Severity severity);
QFont codeFont();

} // namespace clwb::ui
