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
        std::optional<DeviceListing> listing; ///< nothing while it is being asked
        std::shared_ptr<RunnerThread> asker;

        /// Why it offers no device, if it does not.
        std::optional<Diagnostic> problem() const;
    };

    /// `clwb` is the program to copy to a host that lacks it.
    explicit RemoteHosts(std::filesystem::path clwb);

    const std::vector<Host>& all() const { return m_hosts; }
    const Host* find(const std::string& name) const;
    /// Asks those of the settings.
    void connectSaved();
    /// Adds it unless it is known, and asks it again. Throws a Failure for what is no host name.
    void connectTo(const std::string& name, bool copiesClwb = false);
    void remove(const std::string& name);

signals:
    void changed();

private:
    std::filesystem::path m_clwb;
    std::vector<Host> m_hosts;
};

} // namespace clwb::ui
