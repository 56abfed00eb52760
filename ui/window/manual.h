#pragma once

#include <QWidget>

namespace clwb::ui {

/// Opens the bundled pages of docs/ in a window of their own, or raises it.
void showManual(QWidget* parent);

} // namespace clwb::ui
