#pragma once

#include "ui/model/session.h"

#include <QComboBox>

namespace clwb::ui {

/// Shows and sets the first queue's device.
class DeviceChooser : public QComboBox {
public:
    explicit DeviceChooser(Session& session);

private:
    void addDevices(const std::vector<DeviceSummary>& devices);
};

QIcon iconOf(DeviceKind kind);

} // namespace clwb::ui
