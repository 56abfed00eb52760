#pragma once

#include "core/report/device_listing.h"

#include <QObject>

#include <filesystem>
#include <memory>

namespace clwb::ui {

class RunnerThread;

/// The hosts that the user has added, and their devices. Only the names are stored.
class RemoteHosts : public QObject {
    Q_OBJECT

public:
    struct Host {
        std::string name;
        std::optional<DeviceListing> listing; ///< nothing until the host has answered
        std::shared_ptr<RunnerThread> lister;
        std::string waiting; ///< what a scheduler said last, until it has started the runner

        /// Why the host offers no device, or nothing if it offers one or has not answered yet.
        std::optional<Diagnostic> problem() const;
    };

    /// `clwb` is the program to copy to a host that lacks it.
    explicit RemoteHosts(std::filesystem::path clwb);

    const std::vector<Host>& all() const { return m_hosts; }
    const Host* find(const std::string& name) const;
    /// Connects to the hosts that are stored in the settings. A command is only listed, since it would start a job.
    void connectSaved();
    /// Adds the host unless it is known, and asks it for its devices. Throws a Failure if `name` is no host name.
    void connectTo(const std::string& name, bool copiesClwb = false);
    void remove(const std::string& name);

signals:
    void changed();

private:
    std::filesystem::path m_clwb;
    std::vector<Host> m_hosts;
};

} // namespace clwb::ui
