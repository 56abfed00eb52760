#include "ui/model/remote_hosts.h"

#include "core/client/remote.h"
#include "core/client/runner_process.h"
#include "ui/model/runner_thread.h"
#include "ui/model/strings.h"

#include <QSettings>

namespace clwb::ui {
namespace {

constexpr const char* hostsKey = "remote/hosts";

/// Changes the stored list and not a copy of it, since another window may have added to it.
void store(const std::string& name, bool isKept) {
    QSettings settings;
    QStringList names = settings.value(hostsKey).toStringList();
    if (!isKept)
        names.removeAll(qt(name));
    else if (!names.contains(qt(name)))
        names.append(qt(name));
    settings.setValue(hostsKey, names);
}

} // namespace

std::optional<Diagnostic> RemoteHosts::Host::problem() const {
    if (!listing || !listing->devices().empty())
        return std::nullopt;
    return listing->diagnostics.empty()
               ? Diagnostic{.code = Code::NoDevice, .message = name + " has no OpenCL device. " + noDeviceAdvice()}
               : listing->diagnostics.front();
}

RemoteHosts::RemoteHosts(std::filesystem::path clwb) : m_clwb(std::move(clwb)) {}

const RemoteHosts::Host* RemoteHosts::find(const std::string& name) const {
    const auto found = std::ranges::find(m_hosts, name, &Host::name);
    return found == m_hosts.end() ? nullptr : &*found;
}

void RemoteHosts::connectSaved() {
    for (const QString& name : QSettings().value(hostsKey).toStringList()) {
        try {
            if (name.toStdString().starts_with(viaPrefix))
                m_hosts.push_back({name.toStdString()});
            else
                connectTo(name.toStdString());
        } catch (const Failure& failure) {
            m_hosts.push_back({name.toStdString(), DeviceListing{.diagnostics = {failure.diagnostic}}});
        }
    }
}

void RemoteHosts::connectTo(const std::string& name, bool copiesClwb) {
    const auto lister = std::shared_ptr<RunnerThread>(
        new RunnerThread(std::make_unique<RunnerProcess>(remoteRunner(name, m_clwb))), [](RunnerThread* thread) {
            thread->dismiss();
            thread->deleteLater(); // it may be delivering its answer
        });
    lister->setParent(this);
    if (!find(name))
        m_hosts.push_back({name});
    *std::ranges::find(m_hosts, name, &Host::name) = {name, std::nullopt, lister};
    store(name, true);
    lister->submit(
        RunnerThread::Lane::Devices,
        [name, copiesClwb, clwb = m_clwb](Client& client, const CallOptions& options) {
            try {
                if (copiesClwb)
                    copyClwbTo(name, clwb, options.stop);
                return client.listDevices(false, options);
            } catch (const Failure& failure) {
                return DeviceListing{.diagnostics = {failure.diagnostic}};
            }
        },
        [this, name](DeviceListing listing) {
            *std::ranges::find(m_hosts, name, &Host::name) = {name, std::move(listing)};
            emit changed();
        },
        [this, name](const Progress& progress) {
            if (!progress.isWaitingInQueue)
                return;
            std::ranges::find(m_hosts, name, &Host::name)->waiting = progress.stage;
            emit changed();
        });
    emit changed();
}

void RemoteHosts::remove(const std::string& name) {
    store(name, false);
    std::erase_if(m_hosts, [name](const Host& host) { return host.name == name; });
    emit changed();
}

} // namespace clwb::ui
