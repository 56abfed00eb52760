#include "ui/devices/hosts_view.h"

#include "core/base/wording.h"
#include "ui/model/strings.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QLineEdit>
#include <QPushButton>

namespace clwb::ui {

HostsView::HostsView(RemoteHosts& hosts) : m_hosts(hosts) {
    auto* name = new QLineEdit;
    name->setObjectName("hostName");
    name->setAccessibleName(tr("Host name"));
    name->setPlaceholderText(tr("gpu1, me@gpu1, or via srun --gres=gpu:1"));
    name->setMaximumWidth(420);
    setFocusProxy(name);
    auto* add = new QPushButton(icon("plus-lg"), tr("Add remote host"));
    add->setObjectName("addHost");
    QLabel* error = makeLabel({}, LabelRole::Error);
    error->setObjectName("hostError");
    error->hide();
    auto* list = new QWidget;
    QVBoxLayout* entries = makeColumn(list, false);
    QVBoxLayout* column = makeColumn(this, true);
    column->addWidget(makeLabel(tr("Remote hosts"), LabelRole::Heading));
    column->addWidget(makeLabel(
        tr("Their devices appear beside this machine's. The link is your own ssh, with your keys and "
           "configuration: no port is opened, and nothing but the name is stored. After the word via, give a command "
           "that starts the runner, such as a scheduler's. Its job lasts for as long as one of its devices is chosen."),
        LabelRole::Hint));
    QHBoxLayout* row = makeRow({name, add, nullptr});
    row->setStretch(0, 1);
    column->addLayout(row);
    column->addWidget(error);
    column->addWidget(makeScrolling(list), 1);

    const auto submit = [=, this] {
        try {
            m_hosts.connectTo(name->text().trimmed().toStdString());
            name->clear();
            error->hide();
        } catch (const Failure& failure) {
            error->setText(qt(failure.what()));
            error->show();
        }
    };
    const auto refresh = [=, this] {
        while (const std::unique_ptr<QLayoutItem> item{entries->takeAt(0)}) {
            if (item->widget()) {
                item->widget()->hide();
                item->widget()->deleteLater(); // this refresh may come from a click on the entry's own button
            }
        }
        for (const RemoteHosts::Host& host : m_hosts.all()) {
            QWidget* entry = makeEntry(host);
            entries->addWidget(entry);
            entry->show(); // the layout would do so only later, and the list would flicker
        }
        entries->addStretch();
    };
    connect(add, &QPushButton::clicked, this, submit);
    connect(name, &QLineEdit::returnPressed, this, submit);
    connect(&hosts, &RemoteHosts::changed, this, refresh);
    refresh();
}

QWidget* HostsView::makeEntry(const RemoteHosts::Host& host) {
    const std::optional<Diagnostic> problem = host.problem();
    QLabel* state = makeLabel(
        !host.listing && !host.lister ? tr("Not connected, so that no job is started unasked.")
        : !host.listing               ? (host.waiting.empty() ? tr("Connecting") : qt(host.waiting)) + "…"
        : problem                     ? qt(problem->message)
                  : tr("%1, to choose in the toolbar.").arg(qt(counted(host.listing->devices().size(), "device"))),
        problem ? LabelRole::Error : LabelRole::Hint);
    state->setObjectName("hostState");
    QToolButton* again =
        makeButton("reconnectHost", "arrow-clockwise", tr("Connect again"), tr("Ask this host for its devices again"));
    QToolButton* remove = makeButton("removeHost", "trash", tr("Remove"), tr("Forget this host"));
    QLabel* title = makeLabel(qt(host.name), LabelRole::Heading);
    title->setWordWrap(false);
    auto* entry = new QWidget;
    QVBoxLayout* column = makeColumn(entry, false);
    column->setContentsMargins(0, 10, 0, 0);
    column->setSpacing(4);
    column->addLayout(makeRow({title, again, remove, nullptr}));
    column->addWidget(state);
    const auto connectTo = [this, name = host.name](bool copies) {
        attempt(this, tr("Cannot connect"), [&] { m_hosts.connectTo(name, copies); });
    };
    if (problem && !problem->detail.empty())
        column->addWidget(makeLabel(qt(problem->detail), LabelRole::Code));
    if (problem && problem->code == Code::RemoteNeedsClwb) {
        auto* copy = new QPushButton(tr("Copy clwb there"));
        copy->setObjectName("copyClwb");
        column->addLayout(
            makeRow({copy, makeLabel(tr("It is one file, and goes to ~/.local/share/clworkbench.")), nullptr}));
        connect(copy, &QPushButton::clicked, this, [=] { connectTo(true); });
    }
    connect(again, &QToolButton::clicked, this, [=] { connectTo(false); });
    connect(remove, &QToolButton::clicked, this, [this, name = host.name] { m_hosts.remove(name); });
    return entry;
}

} // namespace clwb::ui
