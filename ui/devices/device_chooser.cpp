#include "ui/devices/device_chooser.h"

#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QAbstractItemView>

namespace clwb::ui {

QIcon iconOf(DeviceKind kind) {
    return icon(kind == DeviceKind::Gpu ? "gpu-card" : "cpu");
}

void DeviceChooser::addDevices(const std::vector<DeviceSummary>& devices) {
    for (std::size_t i = 0; i < devices.size(); ++i) {
        const DeviceSummary& device = devices[i];
        const std::string ordinal = selectorOf(devices, i).substr(device.label().size());
        const bool isAmbiguous = std::ranges::any_of(devices, [&](const DeviceSummary& other) {
            return other.name == device.name && other.platform != device.platform;
        });
        addItem(device.host.empty() ? iconOf(device.kind) : icon("hdd-network"),
                qt((device.host.empty() ? "" : device.host + ": ") + (ordinal.empty() ? "" : ordinal.substr(1) + " ") +
                   device.name + (isAmbiguous ? " · " + device.platform : "")),
                QVariantList{qt(device.host), static_cast<int>(i)});
        setItemData(count() - 1, plainTip(qt(device.label() + device.onHost())), Qt::ToolTipRole);
    }
}

DeviceChooser::DeviceChooser(Devices& devices, Document& document) {
    setObjectName("deviceChooser");
    setAccessibleName(tr("Device"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(26);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setMaximumWidth(sizeHint().width());
    const auto showCurrent = [this, &devices] {
        const auto current = devices.current();
        const RemoteHosts::Host* remote = devices.remoteHosts().find(devices.host());
        setPlaceholderText(!(remote ? remote->listing : devices.listing()) ? tr("Looking for devices…")
                           : devices.onHost().empty()                      ? tr("No device: see Devices")
                                                                           : tr("The file's device is missing"));
        setCurrentIndex(current ? findData(QVariantList{qt(devices.host()), static_cast<int>(*current)}) : -1);
        setToolTip(currentData(Qt::ToolTipRole).toString());
    };
    connect(&devices, &Devices::changed, this, [this, &devices, showCurrent] {
        clear();
        if (devices.listing())
            addDevices(devices.listing()->devices());
        for (const RemoteHosts::Host& host : devices.remoteHosts().all())
            if (host.listing)
                addDevices(host.listing->devices());
        view()->setMinimumWidth(view()->sizeHintForColumn(0) + 24);
        setMaximumWidth(
            std::max(sizeHint().width(), view()->minimumWidth() + 8)); // it grows to the longest name, if there is room
        showCurrent();
    });
    connect(&document, &Document::experimentChanged, this, showCurrent);
    connect(this, &QComboBox::activated, this, [this, &devices](int index) {
        const QVariantList place = itemData(index).toList();
        devices.choose(place[0].toString().toStdString(), place[1].toUInt());
    });
    showCurrent();
}

} // namespace clwb::ui
