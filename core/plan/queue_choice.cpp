#include "core/plan/queue_choice.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb {
namespace {

std::size_t firstDevice(const Experiment& experiment, const std::vector<DeviceSummary>& machine,
                        const std::string& device) {
    if (!device.empty())
        return selectDevice(machine, device);
    const std::string& named = experiment.queues.front().device;
    const ContextType type = experiment.contextType;
    if ((named.empty() || lowered(named) == "auto") && (type == ContextType::Gpu || type == ContextType::Cpu))
        return selectDevice(machine, nameOf(type), "/context_type");
    return selectDevice(machine, lowered(named) == "other" ? "auto" : named, "/queues/0/device");
}

std::size_t otherDevice(const std::vector<DeviceSummary>& machine, std::size_t first, ContextType type) {
    for (std::size_t i = 0; i < machine.size(); ++i)
        if (i != first && machine[i].sharesPlatformWith(machine[first]) && machine[i].problem.empty() &&
            (type == ContextType::FromDevices || type == ContextType::All || machine[i].kind == machine[first].kind))
            return i;
    return first;
}

} // namespace

QueueChoice chooseQueues(const Experiment& experiment, const std::vector<DeviceSummary>& machine,
                         const std::string& device) {
    QueueChoice choice;
    const std::size_t first = firstDevice(experiment, machine, device);
    for (const QueueSpec& spec : experiment.queues) {
        const std::size_t number = choice.queues.size();
        const std::string pointer = pointerTo("/queues", number);
        std::size_t chosen = first;
        if (number > 0 && lowered(spec.device) == "other") {
            chosen = otherDevice(machine, first, experiment.contextType);
            if (chosen == first)
                choice.diagnostics.push_back({Severity::Note, Code::DeviceFallback,
                                              formatted("{} has no other device, so queue {} shares the first queue's",
                                                        machine[first].platform, number),
                                              pointer + "/device"});
        } else if (number > 0 && !spec.device.empty()) {
            chosen = selectDevice(machine, spec.device, pointer + "/device");
        }
        const DeviceSummary& summary = machine[chosen];
        if (!summary.sharesPlatformWith(machine[first]))
            refuse(pointer + "/device",
                   formatted("queue 0 is on {} and queue {} on {}, but one context covers one platform: choose devices "
                             "of the same platform",
                             machine[first].platform, number,
                             summary.platform == machine[first].platform ? "another platform of that name"
                                                                         : summary.platform));
        if (spec.outOfOrder && !summary.outOfOrder)
            choice.diagnostics.push_back(
                {Severity::Warning, Code::DeviceFallback,
                 formatted("{} has no out-of-order queues, so queue {} runs in order", summary.name, number),
                 pointer + "/out_of_order"});
        const auto known = static_cast<std::size_t>(std::ranges::find(choice.devices, chosen) - choice.devices.begin());
        if (known == choice.devices.size())
            choice.devices.push_back(chosen);
        choice.queues.push_back({known, spec.outOfOrder && summary.outOfOrder, spec.profiling});
    }
    return choice;
}

} // namespace clwb
