#pragma once

#include "ui/session/session.h"

#include <QSplitter>

namespace clwb::ui {

/// The platforms and devices, and what the selected one's driver says of it.
class DevicesPage : public QSplitter {
public:
    explicit DevicesPage(Session& session);
};

} // namespace clwb::ui
