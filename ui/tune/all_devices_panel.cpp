#include "ui/tune/all_devices_panel.h"

#include <nlohmann/json.hpp>

namespace clwb::ui {

AllDevicesPanel::AllDevicesPanel(Session& session)
    : StudyPanel(session, "devices", tr("Run on all"),
                 tr("Runs the experiment on each device in turn, and lists the verdicts and times.")) {}

void AllDevicesPanel::start() {
    launch<RunList>(
        [](Client& client, Job job, const CallOptions& options, const OnUpdate<RunList>& onUpdate) {
            RunList list;
            runOnAllDevices(client, std::move(job), list, options, onUpdate);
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
