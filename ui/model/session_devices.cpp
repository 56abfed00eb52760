#include "core/client/remote.h"
#include "core/client/runner_process.h"
#include "core/plan/queue_choice.h"
#include "ui/model/runner_thread.h"
#include "ui/model/session.h"

namespace clwb::ui {
namespace {

using Lane = RunnerThread::Lane;

bool namesDevice(const Experiment& experiment) {
    const std::string device = lowered(experiment.queues.front().device);
    return (!device.empty() && device != "auto") || experiment.contextType == ContextType::Gpu ||
           experiment.contextType == ContextType::Cpu;
}

} // namespace

void Session::moveTo(const std::string& host) {
    endTiming();
    m_host = host;
    m_sanitizer.reset();
    m_runner = makeRunner(host);
    setRunning(false);
    if (!m_listing)
        listDevices();
}

void Session::rescan(const std::map<std::string, std::string>& environment) {
    m_environment = environment;
    m_listing.reset();
    moveTo(m_host);
    updateDevices();
    if (m_report)
        onEdited();
}

RunnerCommand Session::commandFor(const std::string& host) const {
    if (!host.empty())
        return remoteRunner(host);
    RunnerCommand command = m_command;
    for (const auto& [name, value] : m_environment)
        command.environment[name] = value;
    return command;
}

std::unique_ptr<RunnerThread> Session::makeRunner(const std::string& host) const {
    return std::make_unique<RunnerThread>(std::make_unique<RunnerProcess>(commandFor(host)));
}

void Session::stopAll() {
    stop();
    emit measurementsMustStop();
}

std::unique_ptr<RunnerThread> Session::beginMeasurement() {
    stopAll();
    std::unique_ptr<RunnerThread> runner = makeRunner(m_host);
    const auto count = [this](int change) {
        m_measurements += change;
        emit measuringChanged();
    };
    connect(runner.get(), &QObject::destroyed, this, [count] { count(-1); });
    count(1);
    return runner;
}

void Session::updateDevices() {
    const RemoteHosts::Host* remote = m_remoteHosts.find(m_host);
    if (!remote && !m_host.empty()) {
        moveTo({});
        onEdited();
    }
    if (const std::optional<DeviceListing>& listing = remote ? remote->listing : m_listing; listing || !remote)
        m_devices = listing ? listing->devices() : std::vector<DeviceSummary>();
    emit devicesChanged();
}

std::string Session::currentSelector() const {
    const auto current = currentDevice();
    return current ? selectorOf(m_devices, *current) : std::string();
}

void Session::completeListing() {
    if (!std::exchange(m_listsFormats, true))
        listDevices();
}

void Session::listDevices() {
    m_lister = m_host.empty() ? nullptr : makeRunner({});
    (m_lister ? m_lister : m_runner)
        ->submit(
            Lane::Devices,
            [full = m_listsFormats](Client& client, CallOptions options) {
                options.timeout = std::chrono::minutes(2);
                return client.listDevices(full, options);
            },
            [this](DeviceListing listing) {
                if (std::ranges::count(listing.diagnostics, Code::Cancelled, &Diagnostic::code) > 0)
                    return listDevices();
                m_listing = std::move(listing);
                updateDevices();
                if (!m_isRunning)
                    check();
            });
}

std::string Session::deviceOverride() const {
    if (namesDevice(experiment()) || m_preferredDevice.empty() || !m_listing)
        return namesDevice(experiment()) ? "" : m_preferredDevice;
    try {
        selectDevice(m_devices, m_preferredDevice);
        return m_preferredDevice;
    } catch (const Failure&) {
        return {};
    }
}

std::optional<std::size_t> Session::currentDevice() const {
    try {
        const Experiment firstQueueOnly{.queues = {experiment().queues.front()},
                                        .contextType = experiment().contextType};
        return chooseQueues(firstQueueOnly, m_devices, deviceOverride()).devices.front();
    } catch (const Failure&) {
        return std::nullopt;
    }
}

const DeviceSummary* Session::deviceOfQueue(std::size_t queue) const {
    try {
        const QueueChoice choice = chooseQueues(experiment(), m_devices, deviceOverride());
        return &m_devices[choice.devices[choice.queues[queue].device]];
    } catch (const Failure&) {
        return nullptr;
    }
}

std::uint64_t Session::alignmentBytes() const {
    constexpr std::uint64_t leastInFullProfile = 128;
    try {
        std::uint64_t bytes = 1;
        for (const std::size_t device : chooseQueues(experiment(), m_devices, deviceOverride()).devices)
            bytes = std::max(bytes, m_devices[device].alignmentBytes);
        return bytes;
    } catch (const Failure&) {
        return leastInFullProfile;
    }
}

void Session::chooseDevice(const std::string& host, std::size_t index) {
    if (host != m_host) {
        moveTo(host);
        updateDevices();
    }
    const std::string selector = selectorOf(m_devices, index);
    if (namesDevice(experiment()))
        m_document.edit(tr("Choose device"), [&](Experiment& edited) { edited.queues.front().device = selector; });
    setPreferredDevice(selector);
}

void Session::setPreferredDevice(std::string selector) {
    m_preferredDevice = std::move(selector);
    emit devicesChanged();
    if (m_listing)
        onEdited();
}

} // namespace clwb::ui
