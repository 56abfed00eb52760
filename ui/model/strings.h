#pragma once

#include <QStringList>

#include <string>
#include <vector>

namespace clwb::ui {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList qt(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts)
        list.append(qt(text));
    return list;
}

/// A tooltip that shows `text` as it is. Qt would otherwise take a user's "<b>" for markup.
inline QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// For menus, tabs and buttons, where '&' marks a shortcut.
inline QString withoutMnemonics(QString text) {
    return text.replace('&', "&&");
}

} // namespace clwb::ui
