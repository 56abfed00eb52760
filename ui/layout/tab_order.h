#pragma once

#include <QWidget>

namespace clwb::ui {

/// Moves the focus to the next or the previous control of a window, in reading order. Qt's own order is that in which
/// widgets were made, and here panels and fields are made when first needed.
bool moveFocus(QWidget& window, bool forward);

} // namespace clwb::ui
