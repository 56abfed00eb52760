#pragma once

#include "ui/model/session.h"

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
    explicit DevicesPage(Session& session);

    void focusSearch();
    void showHosts();
    void exportReport();
    void openReport();

private:
    struct Entry {
        QString title;
        ListedDevice device; ///< `info` alone for a platform
        QStandardItem* item = nullptr;
    };

    void addListing(const DeviceListing& listing, const QString& origin, const char* iconName);
    void rebuild();
    void showSelection();

    Session& m_session;
    std::vector<std::pair<QString, DeviceListing>> m_opened;
    std::vector<Entry> m_entries;
    QStringList m_ticked; ///< titles, which outlast a rescan
    QString m_selected;
    bool m_isRebuilding = false;
    QStandardItemModel* m_model = new QStandardItemModel(this);
    ListView* m_tree;
    QStackedWidget* m_views = new QStackedWidget;
    DeviceView* m_device;
};

} // namespace clwb::ui
