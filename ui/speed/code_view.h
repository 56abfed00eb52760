#pragma once

#include "ui/model/build_checker.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// What the driver compiled the source into. The driver is asked only while this view is shown.
class CodeView : public QWidget {
public:
    explicit CodeView(BuildChecker& checker);
};

} // namespace clwb::ui
