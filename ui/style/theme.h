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

/// The mode that the user chose last, from the settings.
ThemeMode savedTheme();
void saveTheme(ThemeMode mode);

struct Colors {
    QColor window, base, text, muted, border, accent, good, bad, warning;
    QColor keyword, type, builtIn, number, string, preprocessor;
    std::array<QColor, 6> series; ///< for regions, bars and plots
};

/// The application's colours. A widget that stores a colour must update it on changed().
class Theme : public QObject {
    Q_OBJECT

public:
    static Theme& instance();

    void apply(ThemeMode mode);
    /// Like apply(), but without setting the style sheet, which makes constructing widgets slow.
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

/// Blends `color` into the background colour of text, by an `amount` from 0 to 1.
QColor tint(const QColor& color, double amount = 0.14);
QColor Colors::*colorRoleOf(Severity severity);
QColor colorOf(Severity severity);
QFont codeFont();

} // namespace clwb::ui
