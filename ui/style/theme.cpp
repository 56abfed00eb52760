#include "ui/style/theme.h"
#include "ui/style/icons.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>
#include <QToolTip>
#include <map>

namespace clwb::ui {
namespace {

constexpr const char* themeKey = "view/theme";

/// Fusion with roomier rows, the window's own icons in dialogs, and check boxes that can be seen on a dark background.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle(QStringLiteral("Fusion")) {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, returned);
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        return metric == PM_MessageBoxIconSize ? 32 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override {
        static const std::map<StandardPixmap, std::pair<const char*, QColor Colors::*>> own{
            {SP_MessageBoxInformation, {"info-circle-fill", &Colors::accent}},
            {SP_MessageBoxQuestion, {"question-circle-fill", &Colors::accent}},
            {SP_MessageBoxWarning, {"exclamation-triangle-fill", &Colors::warning}},
            {SP_MessageBoxCritical, {"x-circle-fill", &Colors::bad}},
            {SP_ArrowBack, {"arrow-left", &Colors::text}},
            {SP_ArrowForward, {"arrow-right", &Colors::text}},
            {SP_FileDialogToParent, {"arrow-up", &Colors::text}},
            {SP_FileDialogNewFolder, {"folder-plus", &Colors::text}},
            {SP_FileDialogListView, {"grid", &Colors::text}},
            {SP_FileDialogDetailedView, {"list-ul", &Colors::text}},
            {SP_ToolBarHorizontalExtensionButton, {"three-dots", &Colors::text}},
            {SP_LineEditClearButton, {"x-lg", &Colors::muted}}};
        const auto found = own.find(which);
        return found == own.end() ? QProxyStyle::standardIcon(which, option, widget)
                                  : icon(found->second.first, found->second.second);
    }

    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                           const QWidget* widget) const override {
        const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
        return type == CT_ItemViewItem ? QSize(usual.width() + 10, std::max(usual.height(), 16) + 4) : usual;
    }

    QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override {
        const QRect usual = QProxyStyle::subElementRect(element, option, widget);
        if (element == SE_ItemViewItemDecoration)
            return usual.translated(4, 0);
        return element == SE_ItemViewItemText ? usual.adjusted(4, 0, -2, 0) : usual;
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element != PE_IndicatorCheckBox)
            return;
        painter->save();
        painter->setPen(option->state.testFlag(State_HasFocus) ? colors().accent : tint(colors().muted, 0.7));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    }
};

Colors lightColors() {
    return {.window = 0xf3f4f6,
            .base = 0xffffff,
            .text = 0x1d2127,
            .muted = 0x626a76,
            .border = 0xd3d7dd,
            .accent = 0x2563c9,
            .good = 0x17763a,
            .bad = 0xc4262e,
            .warning = 0x935f00,
            .keyword = 0x8a2fbd,
            .type = 0x0b6e84,
            .builtIn = 0x1f56c4,
            .number = 0xb0480b,
            .string = 0x17763a,
            .preprocessor = 0xa3316f,
            .series = {0x2f74dd, 0xd9730d, 0x1a9a6c, 0x9a4fd0, 0xd0437f, 0x7c8592}};
}

Colors darkColors() {
    return {.window = 0x24272d,
            .base = 0x1a1c21,
            .text = 0xe2e5ea,
            .muted = 0x9ba3af,
            .border = 0x3d424b,
            .accent = 0x6aa5ff,
            .good = 0x5bcb82,
            .bad = 0xff7d80,
            .warning = 0xe6b450,
            .keyword = 0xcf9bf7,
            .type = 0x5fcbdc,
            .builtIn = 0x82b4ff,
            .number = 0xf2a56b,
            .string = 0x8fd49b,
            .preprocessor = 0xf08fc0,
            .series = {0x5b9bf8, 0xf09a45, 0x3fc495, 0xb984e8, 0xec74a6, 0x98a1ae}};
}

QPalette paletteOf(const Colors& c, bool dark) {
    QPalette palette(dark ? c.window.lighter(130) : QColor(0xfafafb), c.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, c.text);
        palette.setColor(QPalette::Disabled, role, tint(c.muted, 0.7));
    }
    palette.setColor(QPalette::Base, c.base);
    palette.setColor(QPalette::Disabled, QPalette::Base, c.window);
    palette.setColor(QPalette::AlternateBase, tint(c.muted, 0.06));
    palette.setColor(QPalette::ToolTipBase, c.base);
    palette.setColor(QPalette::PlaceholderText, c.muted);
    palette.setColor(QPalette::Mid, c.border);
    palette.setColor(QPalette::Highlight, tint(c.accent, dark ? 0.35 : 0.25));
    palette.setColor(QPalette::HighlightedText, c.text);
    palette.setColor(QPalette::Link, c.accent);
    return palette;
}

QString styleSheetOf(const Colors& c) {
    return QStringLiteral(R"(
        QToolBar { border: none; border-bottom: 1px solid @border; padding: 3px 6px; spacing: 3px; background: @window; }
        QToolBar#layoutButtons { border: none; padding: 0 4px; spacing: 1px; background: transparent; }
        QToolBar#layoutButtons QToolButton { padding: 0 1px 0 4px; }
        QToolBar#layoutButtons QLabel { color: @muted; }
        QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px 2px 3px 4px; }
        QToolButton:hover { background: @hover; }
        QToolButton:focus { border-color: @accent; }
        QToolButton:checked, QToolButton:pressed { background: @chosen; }
        QToolButton::menu-indicator { image: none; }
        QToolButton#run:enabled { background: @goodTint; border-color: @good; font-weight: bold; }
        QToolButton#run { font-weight: bold; }
        QTabWidget::pane { border: none; border-top: 1px solid @border; }
        QTabBar::tab { padding: 6px 11px; color: @muted; border: none; border-bottom: 2px solid transparent; }
        QTabBar::tab:hover { color: @text; }
        QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
        QTabBar::tab:focus { background: @hover; }
        QSplitter::handle, QFrame#rule { background: @border; }
        QHeaderView::section { background: @window; color: @muted; border: none; border-bottom: 1px solid @border;
                               padding: 3px 7px; }
        QTableCornerButton::section { background: @window; border: none; }
        QLineEdit { border: 1px solid @border; border-radius: 3px; padding: 2px; background: @base; }
        QLineEdit:disabled { background: @window; }
        QLineEdit:focus { border-color: @accent; }
        QLineEdit[invalid="true"] { border: 2px solid @bad; padding: 1px; }
        QComboBox { combobox-popup: 0; }
        QWidget#card { background: @base; border: 1px solid @border; border-radius: 6px; }
        QProgressBar { border: none; background: @border; }
        QProgressBar::chunk { background: @accent; }
        QLabel[role="hint"] { color: @muted; }
        QLabel[role="heading"] { font-weight: bold; }
        QLabel[role="code"] { background: @base; border: 1px solid @border; border-radius: 4px; padding: 5px; }
        QLabel[role="error"] { color: @bad; background: @badTint; border-radius: 4px; padding: 5px; }
        QLabel[role="warning"] { color: @warning; background: @warningTint; border-radius: 4px; padding: 5px; })")
        .replace("@goodTint", tint(c.good).name())
        .replace("@badTint", tint(c.bad, 0.1).name())
        .replace("@warningTint", tint(c.warning, 0.12).name())
        .replace("@hover", tint(c.muted, 0.2).name())
        .replace("@chosen", tint(c.accent, 0.22).name())
        .replace("@window", c.window.name())
        .replace("@base", c.base.name())
        .replace("@text", c.text.name())
        .replace("@muted", c.muted.name())
        .replace("@border", c.border.name())
        .replace("@accent", c.accent.name())
        .replace("@good", c.good.name())
        .replace("@bad", c.bad.name())
        .replace("@warning", c.warning.name());
}

} // namespace

ThemeMode savedTheme() {
    return parseName<ThemeMode>(QSettings().value(themeKey).toString().toStdString()).value_or(ThemeMode::System);
}

void saveTheme(ThemeMode mode) {
    QSettings().setValue(themeKey, QString::fromStdString(nameOf(mode)));
}

// Qt 6.4 has only the palette to tell which scheme the system uses, so it is read before ours replaces it.
Theme::Theme()
    : m_systemIsDark(QApplication::palette().color(QPalette::Window).lightness() <
                     QApplication::palette().color(QPalette::WindowText).lightness()),
      m_colors(lightColors()) {
    QApplication::setStyle(new Style);
}

Theme& Theme::instance() {
    static Theme theme;
    return theme;
}

void Theme::prepare(ThemeMode mode) {
    const bool dark = mode == ThemeMode::System ? m_systemIsDark : mode == ThemeMode::Dark;
    m_colors = dark ? darkColors() : lightColors();
    const QPalette palette = paletteOf(m_colors, dark);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

void Theme::apply(ThemeMode mode) {
    prepare(mode);
    qApp->setStyleSheet(styleSheetOf(m_colors));
    emit changed();
}

QColor tint(const QColor& color, double amount) {
    const QColor& base = colors().base;
    const auto mix = [amount](int over, int under) { return qRound(over * amount + under * (1 - amount)); };
    return {mix(color.red(), base.red()), mix(color.green(), base.green()), mix(color.blue(), base.blue())};
}

QColor Colors::*colorRoleOf(Severity severity) {
    return severity == Severity::Error     ? &Colors::bad
           : severity == Severity::Warning ? &Colors::warning
                                           : &Colors::accent;
}

QColor colorOf(Severity severity) {
    return colors().*colorRoleOf(severity);
}

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

} // namespace clwb::ui
