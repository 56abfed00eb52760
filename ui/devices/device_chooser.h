#pragma once

#include "ui/model/devices.h"
#include "ui/model/document.h"

#include <QComboBox>

namespace clwb::ui {

/// Shows and sets the first queue's device.
class DeviceChooser : public QComboBox {
public:
    DeviceChooser(Devices& devices, Document& document);

private:
    void addDevices(const std::vector<DeviceSummary>& devices);
};

QIcon iconOf(DeviceKind kind);

} // namespace clwb::ui
