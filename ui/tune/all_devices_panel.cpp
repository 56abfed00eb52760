#include "ui/tune/all_devices_panel.h"

#include "core/client/runner_process.h"

#include <nlohmann/json.hpp>

namespace clwb::ui {

AllDevicesPanel::AllDevicesPanel(Workspace& workspace, Measurements& measurements)
    : StudyPanel(workspace, measurements, "devices", tr("Run on all"),
                 tr("Runs the experiment on each device in turn, and lists the verdicts and times.")) {}

void AllDevicesPanel::start() {
    std::vector<RunnerCommand> machines{m_workspace.devices().commandFor({})};
    for (const RemoteHosts::Host& host : m_workspace.devices().remoteHosts().all())
        if (host.listing && !host.problem())
            machines.push_back(m_workspace.devices().commandFor(host.name));
    launch<RunList>(
        [machines](Client&, const Job& job, const CallOptions& options, const OnUpdate<RunList>& onUpdate) {
            RunList list{.subject = "device"};
            for (const RunnerCommand& machine : machines) {
                try {
                    Client client(std::make_unique<RunnerProcess>(machine));
                    runOnAllDevices(client, job, list, options, onUpdate);
                } catch (const Failure& failure) {
                    if (!options.stop.stop_requested())
                        list.runs.push_back(
                            {machine.host.empty() ? "this machine" : machine.host, Report::of(failure)});
                }
            }
            return list;
        },
        [this](RunList list) { showList(std::move(list)); });
}

void AllDevicesPanel::showList(RunList list) {
    m_list = std::move(list);
    std::vector<Status> statuses;
    for (const LabelledRun& run : m_list.runs)
        statuses.push_back(run.report.status);
    showTable(m_list.table(), statuses, m_list.findings());
}

std::string AllDevicesPanel::exported(bool asJson) const {
    return asJson ? jsonText(toJson(m_list)) : m_list.csv();
}

} // namespace clwb::ui
