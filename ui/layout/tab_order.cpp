#include "ui/layout/tab_order.h"

#include <algorithm>

namespace clwb::ui {
namespace {

/// Reading order is row by row, and from left to right within a row.
QWidgetList inReadingOrder(QWidgetList widgets) {
    std::ranges::stable_sort(widgets, {}, &QWidget::y);
    for (auto row = widgets.begin(); row != widgets.end();) {
        const int middle = (*row)->geometry().center().y();
        const auto end =
            std::find_if(row + 1, widgets.end(), [&](const QWidget* other) { return other->y() > middle; });
        std::ranges::stable_sort(row, end, {}, &QWidget::x);
        row = end;
    }
    return widgets;
}

void collectStops(QWidget& parent, QWidgetList& stops) {
    QWidgetList children = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    children.removeIf([](const QWidget* child) { return !child->isVisible() || child->isWindow(); });
    for (QWidget* child : inReadingOrder(children)) {
        if (!child->focusProxy() &&
            (child->hasFocus() || ((child->focusPolicy() & Qt::TabFocus) != 0 && child->isEnabled())))
            stops.append(child);
        collectStops(*child, stops);
    }
}

} // namespace

bool moveFocus(QWidget& window, bool forward) {
    QWidgetList stops;
    collectStops(window, stops);
    if (stops.isEmpty())
        return false;
    const qsizetype at = stops.indexOf(window.focusWidget());
    stops[at < 0 ? 0 : (at + (forward ? 1 : stops.size() - 1)) % stops.size()]->setFocus(
        forward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    window.setAttribute(Qt::WA_KeyboardFocusChange); // or the style draws no focus frame
    return true;
}

} // namespace clwb::ui
