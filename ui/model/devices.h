#pragma once

#include "core/client/runner_command.h"
#include "core/report/device_listing.h"
#include "ui/model/remote_hosts.h"

#include <map>

namespace clwb::ui {

class Document;
class RunnerThread;

/// The devices of this machine and of the remote hosts, the user's choice among them, and the runner on the chosen
/// host. The devices are listed in the background from construction on.
class Devices : public QObject {
    Q_OBJECT

public:
    /// `localRunner` starts a runner on this machine.
    Devices(Document& document, const RunnerCommand& localRunner);
    ~Devices() override;

    /// This machine's drivers and devices. Nothing until the drivers have answered.
    const std::optional<DeviceListing>& listing() const { return m_listing; }
    RemoteHosts& remoteHosts() { return m_remoteHosts; }
    /// Lists this machine's devices again with their image formats, unless that has been done.
    void completeListing();
    /// Replaces the runner by one that has these environment variables too, and lists the devices again.
    void rescan(const std::map<std::string, std::string>& environment);
    const std::map<std::string, std::string>& environment() const { return m_environment; }

    /// Where the kernels run: empty for this machine. Only the user's choice of a device sets it, and never a file.
    const std::string& host() const { return m_host; }
    /// The devices of host().
    const std::vector<DeviceSummary>& onHost() const { return m_onHost; }
    /// The device of the experiment's first queue, as an index into onHost().
    std::optional<std::size_t> current() const;
    /// A selector for current(), or an empty string if there is no such device.
    std::string currentSelector() const;
    /// Null if the experiment's queues cannot be made on the devices of host().
    const DeviceSummary* ofQueue(std::size_t queue) const;
    /// The strictest sub-buffer alignment of the experiment's devices.
    std::uint64_t alignmentBytes() const;

    /// Makes a host's `index`-th device the preferred one. If the experiment names a device, it is edited too.
    void choose(const std::string& host, std::size_t index);
    /// The selector of the device for experiments that name none.
    const std::string& preferred() const { return m_preferred; }
    void setPreferred(std::string selector);
    /// The selector to send with a job: preferred(), or an empty string if the experiment names a device or the
    /// preferred device is missing.
    std::string selectorForJob() const;

    /// The runner on host() that checks and runs share. Do not keep the reference: a rescan or a change of host
    /// replaces the runner.
    RunnerThread& runner() { return *m_runner; }
    /// The command that starts a runner on a host, or on this machine if `host` is empty.
    RunnerCommand commandFor(const std::string& host) const;
    std::unique_ptr<RunnerThread> makeRunner(const std::string& host) const;

signals:
    /// A listing or the current device has changed.
    void changed();
    /// This machine's drivers have answered.
    void listed();
    void rescanned();
    /// Jobs may now run on another device or host.
    void choiceChanged();
    /// runner() is about to end, and with it its requests and the last run's values.
    void aboutToReplaceRunner();

private:
    void replaceRunner(const std::string& host);
    void listLocalDevices();
    void updateDevicesOnHost();

    Document& m_document;
    RunnerCommand m_localRunner;
    std::map<std::string, std::string> m_environment;
    bool m_listsImageFormats = false;
    std::optional<DeviceListing> m_listing;
    RemoteHosts m_remoteHosts;
    std::string m_host;
    std::vector<DeviceSummary> m_onHost;
    std::string m_preferred;
    std::unique_ptr<RunnerThread> m_runner;
    std::unique_ptr<RunnerThread> m_localLister; ///< lists this machine's devices while m_runner is remote
};

} // namespace clwb::ui
