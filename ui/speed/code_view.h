#pragma once

#include "ui/model/session.h"
#include "ui/style/widgets.h"

namespace clwb::ui {

/// What the driver compiled the source into. It is asked only while this is shown.
class CodeView : public QWidget {
public:
    explicit CodeView(Session& session);
};

} // namespace clwb::ui
