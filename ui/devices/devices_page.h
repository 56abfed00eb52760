#pragma once

#include "ui/model/devices.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QStandardItemModel>

namespace clwb::ui {

class DeviceView;
class ListView;

/// The platforms and devices of this machine, of remote hosts and of opened reports, and what the selected ones'
/// drivers say of them.
class DevicesPage : public QSplitter {
public:
    explicit DevicesPage(Devices& devices);

    void focusSearch();
    void showHosts();
    void exportReport();
    void openReport();

private:
    struct Entry {
        QString title;
        ListedDevice device; ///< for a platform, only `info` is set
        QStandardItem* item = nullptr;
    };

    void addListing(const DeviceListing& listing, const QString& origin, const char* iconName);
    void rebuild();
    void showSelection();

    Devices& m_devices;
    std::vector<std::pair<QString, DeviceListing>> m_opened;
    std::vector<Entry> m_entries;
    QStringList m_ticked; ///< the ticked devices' titles, which stay the same after a rescan
    QString m_selected;
    bool m_isRebuilding = false;
    QStandardItemModel* m_model = new QStandardItemModel(this);
    ListView* m_tree;
    QStackedWidget* m_views = new QStackedWidget;
    DeviceView* m_device;
};

} // namespace clwb::ui
