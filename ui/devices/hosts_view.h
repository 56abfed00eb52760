#pragma once

#include "ui/model/remote_hosts.h"

#include <QWidget>

namespace clwb::ui {

/// Adds and removes remote hosts, and says how each has answered.
class HostsView : public QWidget {
public:
    explicit HostsView(RemoteHosts& hosts);

private:
    QWidget* makeEntry(const RemoteHosts::Host& host);

    RemoteHosts& m_hosts;
};

} // namespace clwb::ui
