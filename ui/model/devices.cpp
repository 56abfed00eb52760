#include "ui/model/devices.h"

#include "core/client/remote.h"
#include "core/client/runner_process.h"
#include "core/plan/queue_choice.h"
#include "ui/model/document.h"
#include "ui/model/runner_settings.h"
#include "ui/model/runner_thread.h"

namespace clwb::ui {
namespace {

bool namesDevice(const Experiment& experiment) {
    const std::string device = lowered(experiment.queues.front().device);
    return (!device.empty() && device != "auto") || experiment.contextType == ContextType::Gpu ||
           experiment.contextType == ContextType::Cpu;
}

} // namespace

Devices::Devices(Document& document, const RunnerCommand& localRunner)
    : m_document(document), m_localRunner(localRunner), m_remoteHosts(localRunner.arguments.front()) {
    connect(&m_remoteHosts, &RemoteHosts::changed, this, &Devices::updateDevicesOnHost);
    rescan(savedEnvironment());
    m_remoteHosts.connectSaved();
}

Devices::~Devices() = default;

void Devices::replaceRunner(const std::string& host) {
    emit aboutToReplaceRunner();
    m_host = host;
    m_runner = makeRunner(host);
    if (!m_listing)
        listLocalDevices();
}

void Devices::rescan(const std::map<std::string, std::string>& environment) {
    m_environment = environment;
    m_listing.reset();
    replaceRunner(m_host);
    updateDevicesOnHost();
    emit rescanned();
}

RunnerCommand Devices::commandFor(const std::string& host) const {
    if (!host.empty())
        return remoteRunner(host, m_localRunner.arguments.front());
    RunnerCommand command = m_localRunner;
    for (const auto& [name, value] : m_environment)
        command.environment[name] = value;
    return command;
}

std::unique_ptr<RunnerThread> Devices::makeRunner(const std::string& host) const {
    return std::make_unique<RunnerThread>(std::make_unique<RunnerProcess>(commandFor(host)));
}

void Devices::updateDevicesOnHost() {
    const RemoteHosts::Host* remote = m_remoteHosts.find(m_host);
    if (!remote && !m_host.empty()) { // the user has removed the chosen host
        replaceRunner({});
        emit choiceChanged();
    }
    // A remote host that is being asked again keeps its devices until it answers.
    if (const std::optional<DeviceListing>& listing = remote ? remote->listing : m_listing; listing || !remote)
        m_onHost = listing ? listing->devices() : std::vector<DeviceSummary>();
    emit changed();
}

std::string Devices::currentSelector() const {
    const auto index = current();
    return index ? selectorOf(m_onHost, *index) : std::string();
}

void Devices::completeListing() {
    if (!std::exchange(m_listsImageFormats, true))
        listLocalDevices();
}

void Devices::listLocalDevices() {
    m_localLister = m_host.empty() ? nullptr : makeRunner({});
    RunnerThread& lister = m_localLister ? *m_localLister : *m_runner;
    lister.submit(
        RunnerThread::Lane::Devices,
        [withImageFormats = m_listsImageFormats](Client& client, CallOptions options) {
            options.timeout = std::chrono::minutes(2);
            return client.listDevices(withImageFormats, options);
        },
        [this](DeviceListing listing) {
            // Stopping a run also stops the listing that it was waiting for.
            if (std::ranges::count(listing.diagnostics, Code::Cancelled, &Diagnostic::code) > 0)
                return listLocalDevices();
            m_listing = std::move(listing);
            updateDevicesOnHost();
            emit listed();
        });
}

std::string Devices::selectorForJob() const {
    if (namesDevice(m_document.experiment()))
        return {};
    try {
        if (m_listing && !m_preferred.empty())
            selectDevice(m_onHost, m_preferred);
        return m_preferred;
    } catch (const Failure&) {
        return {};
    }
}

std::optional<std::size_t> Devices::current() const {
    try {
        const Experiment& experiment = m_document.experiment();
        const Experiment firstQueueOnly{.queues = {experiment.queues.front()}, .contextType = experiment.contextType};
        return chooseQueues(firstQueueOnly, m_onHost, selectorForJob()).devices.front();
    } catch (const Failure&) {
        return std::nullopt;
    }
}

const DeviceSummary* Devices::ofQueue(std::size_t queue) const {
    try {
        const QueueChoice choice = chooseQueues(m_document.experiment(), m_onHost, selectorForJob());
        return &m_onHost[choice.devices[choice.queues[queue].device]];
    } catch (const Failure&) {
        return nullptr;
    }
}

std::uint64_t Devices::alignmentBytes() const {
    constexpr std::uint64_t leastInFullProfile = 128;
    try {
        std::uint64_t bytes = 1;
        for (const std::size_t device : chooseQueues(m_document.experiment(), m_onHost, selectorForJob()).devices)
            bytes = std::max(bytes, m_onHost[device].alignmentBytes);
        return bytes;
    } catch (const Failure&) {
        return leastInFullProfile;
    }
}

void Devices::choose(const std::string& host, std::size_t index) {
    if (host != m_host) {
        replaceRunner(host);
        updateDevicesOnHost();
    }
    const std::string selector = selectorOf(m_onHost, index);
    if (namesDevice(m_document.experiment()))
        m_document.edit(tr("Choose device"), [&](Experiment& edited) { edited.queues.front().device = selector; });
    setPreferred(selector);
}

void Devices::setPreferred(std::string selector) {
    m_preferred = std::move(selector);
    emit changed();
    if (m_listing)
        emit choiceChanged();
}

} // namespace clwb::ui
