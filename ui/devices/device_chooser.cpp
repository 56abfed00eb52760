#include "ui/devices/device_chooser.h"

#include "ui/style/icons.h"
#include "ui/style/strings.h"

#include <QAbstractItemView>

namespace clwb::ui {

QIcon iconOf(DeviceKind kind) {
    return icon(kind == DeviceKind::Gpu ? "gpu-card" : "cpu");
}

DeviceChooser::DeviceChooser(Session& session) {
    setObjectName("deviceChooser");
    setAccessibleName(tr("Device"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(26);
    const auto showCurrent = [this, &session] {
        const auto current = session.currentDevice();
        setPlaceholderText(!session.listing()          ? tr("Looking for devices…")
                           : session.devices().empty() ? tr("No device: see Devices")
                                                       : tr("The file's device is missing"));
        setCurrentIndex(current ? static_cast<int>(*current) : -1);
        setToolTip(plainTip(current ? qt(session.devices()[*current].label()) : QString()));
    };
    connect(&session, &Session::devicesChanged, this, [this, &session, showCurrent] {
        clear();
        for (std::size_t i = 0; i < session.devices().size(); ++i) {
            const DeviceSummary& device = session.devices()[i];
            const std::string ordinal = selectorOf(session.devices(), i).substr(device.label().size());
            const bool isAmbiguous = std::ranges::any_of(session.devices(), [&](const DeviceSummary& other) {
                return other.name == device.name && other.platform != device.platform;
            });
            addItem(iconOf(device.kind), qt((ordinal.empty() ? "" : ordinal.substr(1) + " ") + device.name +
                                            (isAmbiguous ? " · " + device.platform : "")));
            setItemData(count() - 1, plainTip(qt(device.label())), Qt::ToolTipRole);
        }
        view()->setMinimumWidth(view()->sizeHintForColumn(0) + 24);
        showCurrent();
    });
    connect(&session.document(), &Document::experimentChanged, this, showCurrent);
    connect(this, &QComboBox::activated, this,
            [&session](int index) { session.chooseDevice(static_cast<std::size_t>(index)); });
    showCurrent();
}

} // namespace clwb::ui
