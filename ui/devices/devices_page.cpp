#include "ui/devices/devices_page.h"

#include "core/report/queries.h"
#include "ui/devices/device_chooser.h"
#include "ui/style/icons.h"
#include "ui/style/strings.h"
#include "ui/style/table_model.h"
#include "ui/style/widgets.h"

#include <QStandardItemModel>

namespace clwb::ui {
namespace {

void fillTree(QStandardItemModel& model, const DeviceListing& listing) {
    model.clear();
    for (const ListedPlatform& platform : listing.platforms) {
        auto* item = new QStandardItem(
            icon("hdd-stack"), qt(platform.name) + (platform.devices.empty() ? QObject::tr(" (no device)") : ""));
        for (const ListedDevice& device : platform.devices)
            item->appendRow(new QStandardItem(iconOf(device.summary.kind), qt(device.summary.name)));
        model.appendRow(item);
    }
}

std::vector<TableModel::Row> rowsOf(const DeviceListing& listing, const QModelIndex& index) {
    std::vector<TableModel::Row> rows;
    if (!index.isValid())
        return rows;
    const bool isDevice = index.parent().isValid();
    const ListedPlatform& platform =
        listing.platforms[static_cast<std::size_t>((isDevice ? index.parent() : index).row())];
    for (const InfoEntry& entry :
         isDevice ? platform.devices[static_cast<std::size_t>(index.row())].info : platform.info) {
        const InfoText text = describe(entry);
        rows.push_back({{qt(text.label), qt(entry.key), qt(text.value)}});
    }
    return rows;
}

} // namespace

DevicesPage::DevicesPage(Session& session) {
    auto* treeModel = new QStandardItemModel(this);
    auto* tree = new ListView("deviceTree", tr("Platforms and devices"));
    tree->setModel(treeModel);
    tree->setHeaderHidden(true);
    tree->setEditTriggers(ListView::NoEditTriggers);
    auto* infoModel = new TableModel({tr("Property"), tr("Query"), tr("Value")}, this);
    auto* info = new ListView("deviceInfo", tr("Properties"));
    info->setModel(infoModel);
    info->setEmptyText(tr("Looking for devices…"));
    addWidget(tree);
    addWidget(info);
    setHandleWidth(1);
    setSizes({300, 900});

    connect(tree->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [infoModel, &session](const QModelIndex& index) { infoModel->setRows(rowsOf(*session.listing(), index)); });
    const auto refresh = [=, &session] {
        if (!session.listing())
            return;
        fillTree(*treeModel, *session.listing());
        tree->expandAll();
        info->setEmptyText(qt(session.listing()->diagnostics.empty() ? "No OpenCL device was found. " + noDeviceAdvice()
                                                                     : session.listing()->diagnostics.front().message));
        for (int row = treeModel->rowCount(); row-- > 0;)
            if (const QStandardItem* device = treeModel->item(row)->child(0))
                tree->setCurrentIndex(device->index());
    };
    connect(&session, &Session::devicesChanged, this, refresh);
    refresh();
}

} // namespace clwb::ui
