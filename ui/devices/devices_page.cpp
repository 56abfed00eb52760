#include "ui/devices/devices_page.h"

#include "core/platform/files.h"
#include "ui/devices/device_chooser.h"
#include "ui/devices/device_view.h"
#include "ui/devices/drivers_view.h"
#include "ui/devices/hosts_view.h"
#include "ui/model/runner_settings.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <nlohmann/json.hpp>

namespace clwb::ui {
namespace {

constexpr const char* driversTitle = "Drivers";
constexpr const char* hostsTitle = "Remote hosts";

} // namespace

DevicesPage::DevicesPage(Devices& devices)
    : m_devices(devices), m_tree(new ListView("deviceTree", tr("Platforms and devices"))), m_device(new DeviceView) {
    m_tree->setModel(m_model);
    m_tree->setHeaderHidden(true);
    m_tree->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_tree->setEditTriggers(ListView::NoEditTriggers);
    m_tree->setItemsExpandable(false);
    m_tree->setIndentation(14);
    QToolButton* rescan = makeButton("rescan", "arrow-clockwise", tr("Rescan"), tr("Load the drivers again"));
    QToolButton* save = makeButton("exportDevices", "box-arrow-up", tr("Export"),
                                   tr("Save every device as JSON, or the rows shown as Markdown"));
    QToolButton* open = makeButton("openDevices", "folder2-open", tr("Open"),
                                   tr("Open another machine's exported JSON, to compare with it"));
    QLabel* hint = makeLabel(tr("Tick devices to see them side by side."), LabelRole::Hint);
    hint->setContentsMargins(10, 6, 10, 6);
    QHBoxLayout* buttons = makeRow({rescan, save, open, nullptr});
    buttons->setContentsMargins(6, 4, 6, 4);
    auto* side = new QWidget;
    QVBoxLayout* column = makeColumn(side, false);
    column->addLayout(buttons);
    column->addWidget(m_tree, 1);
    column->addWidget(hint);
    m_views->addWidget(new DriversView(devices));
    m_views->addWidget(m_device);
    m_views->addWidget(new HostsView(devices.remoteHosts()));
    addWidget(side);
    addWidget(m_views);
    setHandleWidth(1);
    setChildrenCollapsible(false);
    setSizes({270, 1010});
    setStretchFactor(1, 1);

    connect(rescan, &QToolButton::clicked, this, [&devices] { devices.rescan(savedEnvironment()); });
    connect(save, &QToolButton::clicked, this, &DevicesPage::exportReport);
    connect(open, &QToolButton::clicked, this, &DevicesPage::openReport);
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (!m_isRebuilding)
            m_selected = index.data(Qt::UserRole + 1).toString();
        showSelection();
    });
    connect(m_model, &QStandardItemModel::itemChanged, this, [this](const QStandardItem* item) {
        m_ticked.removeAll(item->data().toString());
        if (item->checkState() == Qt::Checked) {
            m_ticked.append(item->data().toString());
            m_tree->setCurrentIndex(item->index());
        }
        showSelection();
    });
    connect(&devices, &Devices::changed, this, &DevicesPage::rebuild);
    devices.completeListing();
    rebuild();
}

void DevicesPage::addListing(const DeviceListing& listing, const QString& origin, const char* iconName) {
    const auto add = [&](const QIcon& look, const QString& name, const ListedDevice& device) {
        QString title = name + origin;
        for (int twin = 2; std::ranges::count(m_entries, title, &Entry::title) > 0; ++twin)
            title = QStringLiteral("#%2 %1%3").arg(name, QString::number(twin), origin);
        auto* item = new QStandardItem(look, title);
        item->setData(title);
        item->setToolTip(plainTip(title));
        m_entries.push_back({title, device, item});
        return item;
    };
    for (const ListedPlatform& platform : listing.platforms) {
        QStandardItem* parent =
            add(icon(iconName), qt(platform.name) + (platform.devices.empty() ? tr(" (no device)") : ""),
                {.info = platform.info});
        for (const ListedDevice& device : platform.devices) {
            QStandardItem* item = add(iconOf(device.summary.kind), qt(device.summary.name), device);
            item->setCheckable(true);
            item->setCheckState(m_ticked.contains(item->text()) ? Qt::Checked : Qt::Unchecked);
            parent->appendRow(item);
        }
        m_model->appendRow(parent);
    }
}

void DevicesPage::rebuild() {
    const QScopedValueRollback rebuilding(m_isRebuilding, true);
    m_entries.clear();
    m_model->clear();
    const DeviceListing listing = m_devices.listing().value_or(DeviceListing{});
    addListing(listing, {}, "hdd-stack");
    for (const RemoteHosts::Host& host : m_devices.remoteHosts().all())
        addListing(host.listing.value_or(DeviceListing{}), " · " + qt(host.name), "hdd-network");
    for (const auto& [name, opened] : m_opened)
        addListing(opened, " · " + name, "file-earmark-text");
    const auto broken =
        std::ranges::count_if(listing.drivers, [](const ListedDriver& driver) { return driver.platforms.empty(); });
    auto* drivers =
        new QStandardItem(broken > 0 ? iconOf(Severity::Warning) : icon("plug"),
                          broken > 0 ? tr("Drivers (%1 not loaded)").arg(broken) : tr("Drivers and settings"));
    drivers->setData(driversTitle);
    m_model->appendRow(drivers);
    const auto failed = std::ranges::count_if(m_devices.remoteHosts().all(),
                                              [](const RemoteHosts::Host& host) { return host.problem().has_value(); });
    auto* hosts = new QStandardItem(failed > 0 ? iconOf(Severity::Warning) : icon("hdd-network"),
                                    failed > 0 ? tr("Remote hosts (%1 not ready)").arg(failed) : tr("Remote hosts"));
    hosts->setData(hostsTitle);
    m_model->appendRow(hosts);
    m_tree->expandAll();
    if (m_selected == hostsTitle)
        return m_tree->setCurrentIndex(hosts->index());

    auto entry = std::ranges::find(m_entries, m_selected, &Entry::title);
    if (const auto current = m_devices.current(); entry == m_entries.end() && current && m_selected != driversTitle)
        entry = std::ranges::find(m_entries, m_devices.onHost()[*current],
                                  [](const Entry& other) { return other.device.summary; });
    m_tree->setCurrentIndex((entry == m_entries.end() ? drivers : entry->item)->index());
}

/// The selected device is compared with those that are ticked.
void DevicesPage::showSelection() {
    const QStandardItem* current = m_model->itemFromIndex(m_tree->currentIndex());
    QStringList titles;
    std::vector<ListedDevice> devices;
    for (const Entry& entry : m_entries) {
        if (entry.item == current || (current && current->isCheckable() && m_ticked.contains(entry.title))) {
            titles.append(entry.title);
            devices.push_back(entry.device);
        }
    }
    if (current)
        m_views->setCurrentIndex(!devices.empty() ? 1 : current->data() == hostsTitle ? 2 : 0);
    if (!devices.empty())
        m_device->setDevices(titles, devices);
}

void DevicesPage::showHosts() {
    m_tree->setCurrentIndex(m_model->index(m_model->rowCount() - 1, 0));
    m_views->currentWidget()->setFocus();
}

void DevicesPage::focusSearch() {
    m_device->focusSearch();
}

void DevicesPage::exportReport() {
    exportFile(this, tr("Export the devices"), "devices",
               {tr("JSON, of every device (*.json)"), tr("Markdown, of the rows shown (*.md)")},
               [this](const QString& path) {
                   const DeviceListing listing = m_devices.listing().value_or(DeviceListing{});
                   if (!path.endsWith(".md", Qt::CaseInsensitive))
                       return jsonText(toJson(listing));
                   return m_device->isVisible() ? m_device->markdown() : markdownOf(listing);
               });
}

void DevicesPage::openReport() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Open a device report"), {},
                                                      tr("Device reports (*.json *.JSON);;All files (*)"));
    if (path.isEmpty())
        return;
    try {
        m_opened.emplace_back(QFileInfo(path).completeBaseName(), parseListing(readFile(path.toStdString())));
    } catch (const std::exception& error) {
        return showProblem(this, tr("Cannot open %1").arg(QFileInfo(path).fileName()), qt(error.what()));
    }
    const std::size_t known = m_entries.size();
    rebuild();
    for (std::size_t i = known; i < m_entries.size() && m_ticked.isEmpty(); ++i)
        if (m_entries[i].item->isCheckable())
            m_ticked.append(m_entries[i].title);
    rebuild();
}

} // namespace clwb::ui
