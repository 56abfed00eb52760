#pragma once

#include "ui/style/theme.h"

#include <QIcon>

namespace clwb::ui {

/// A Bootstrap icon listed in resources/icons.txt. It is drawn at the screen's resolution in the theme's current
/// colour.
QIcon icon(const char* name, QColor Colors::*color = &Colors::text);

/// Each severity has its own shape as well as its own colour.
QIcon iconOf(Severity severity);
/// A tick, a question mark or a cross.
QIcon iconOf(Status status);

} // namespace clwb::ui
