#include "ui/queues/queues_panel.h"

#include "core/authoring/edits.h"
#include "core/base/limits.h"
#include "ui/model/strings.h"

#include <QCheckBox>
#include <QComboBox>

namespace clwb::ui {
namespace {

constexpr const char* chosenDevice = "the toolbar's device";
constexpr const char* sameDevice = "the same as queue 0";

} // namespace

QueuesPanel::QueuesPanel(Workspace& workspace)
    : ListPanel(workspace, "queues", tr("Queues"), {"#", tr("Runs"), tr("Device")}) {
    addButton(
        makeButton("addQueue", "plus-lg", tr("Queue"), tr("Add a command queue")),
        [this, &workspace] {
            workspace.document().edit(tr("Add queue"),
                                      [](Experiment& experiment) { experiment.queues.emplace_back(); });
            select(count() - 1);
        },
        [this] { return count() < limits::queues; });
    addButton(
        makeButton("removeQueue", "trash", tr("Remove"), tr("Remove this queue; its steps move to queue 0")),
        [this, &workspace] {
            workspace.document().edit(tr("Remove queue"),
                                      [this](Experiment& experiment) { removeQueue(experiment, *selected()); });
        },
        [this] { return selected() && count() > 1; });

    const Locator<QueueSpec> queue = [this](Experiment& experiment) -> QueueSpec& {
        return experiment.queues[*selected()];
    };
    addDeviceRow(queue);
    addSwitches(queue);
    addContextRow();
}

void QueuesPanel::addDeviceRow(const Locator<QueueSpec>& queue) {
    const auto unset = [this] { return selected() == 0U ? chosenDevice : sameDevice; };
    const auto options = [this, unset] {
        QStringList names = selected() == 0U ? QStringList{unset(), "gpu", "cpu"} : QStringList{unset(), "other"};
        for (std::size_t i = 0; i < workspace().devices().onHost().size(); ++i)
            names.append(qt(selectorOf(workspace().devices().onHost(), i)));
        return names;
    };
    QComboBox* device = form().choice("device", tr("Device"), options,
                                      {[=](const Experiment& experiment) {
                                           return located(queue, experiment).device.empty()
                                                      ? unset()
                                                      : located(queue, experiment).device;
                                       },
                                       [=](Experiment& experiment, const std::string& name) {
                                           queue(experiment).device = name == unset() ? "" : name;
                                       }});
    form().addRow(tr("Device"), {device});
    form().showWhen(
        form().addRow(
            {}, {makeLabel(tr("'other' is a second device of queue 0's platform, if there is one."), LabelRole::Hint)}),
        [this] { return selected() != 0U; });
    form().onRefresh(device, [this, device] {
        const std::vector<DeviceSummary>& devices = workspace().devices().onHost();
        const auto first = workspace().devices().current();
        for (std::size_t i = 0; i < devices.size(); ++i)
            setOptionEnabled(device, device->findText(qt(selectorOf(devices, i))),
                             selected() == 0U || !first || devices[i].sharesPlatformWith(devices[*first]),
                             tr("One context covers one platform, and queue 0 is on another."));
    });
}

void QueuesPanel::addSwitches(const Locator<QueueSpec>& queue) {
    const auto add = [&](const char* key, const QString& label, bool QueueSpec::*member) {
        QCheckBox* box = form().check(key, label, bindMember<bool>(queue, member));
        QLabel* hint = makeLabel({}, LabelRole::Hint);
        hint->setObjectName(QString(key) + "Meaning");
        form().rows().addRow(box);
        form().rows().addRow(hint);
        return std::pair(box, hint);
    };
    const auto order = add("out_of_order", tr("Out-of-order execution"), &QueueSpec::outOfOrder);
    const auto profiling = add("profiling", tr("Profiling"), &QueueSpec::profiling);
    form().onRefresh(this, [=, this] {
        const QueueSpec& spec = located(queue, workspace().experiment());
        const DeviceSummary* device = workspace().devices().ofQueue(*selected());
        const bool lacks = device && !device->outOfOrder;
        order.first->setEnabled(!lacks || spec.outOfOrder);
        order.second->setText(
            lacks ? tr("%1 has no out-of-order queues.").arg(qt(device->name))
            : spec.outOfOrder
                ? tr("Commands wait only for the events that they are given, so independent ones may overlap.")
                : tr("Each command waits for the one before it."));
        profiling.second->setText(
            spec.profiling ? tr("The device stamps when each command is queued, submitted, started and ended.")
                           : tr("Times come from the host's wall clock, and include the driver's overhead."));
    });
}

void QueuesPanel::addContextRow() {
    const Locator<Experiment> whole = [](Experiment& experiment) -> Experiment& { return experiment; };
    form().rows().addRow(makeLabel(tr("The context of all queues"), LabelRole::Heading));
    QComboBox* type = form().choice("context_type", tr("Context"),
                                    {tr("the queues' devices"), tr("type: GPU"), tr("type: CPU"), tr("type: all")},
                                    bindMember<int>(whole, &Experiment::contextType));
    form().addRow(tr("Made from"), {type});
    QLabel* call = makeLabel({}, LabelRole::Code);
    form().rows().addRow(call);
    form().onRefresh(type, [this, type, call] {
        const ContextType chosen = workspace().experiment().contextType;
        call->setText(chosen == ContextType::FromDevices
                          ? "clCreateContext(properties, count, devices, NULL, NULL, &error);"
                          : "clCreateContextFromType(properties, CL_DEVICE_TYPE_" + qt(nameOf(chosen)).toUpper() +
                                ", NULL, NULL, &error);");
        for (const auto& [option, kind] :
             {std::pair(ContextType::Gpu, DeviceKind::Gpu), {ContextType::Cpu, DeviceKind::Cpu}})
            setOptionEnabled(type, static_cast<int>(option),
                             std::ranges::count(workspace().devices().onHost(), kind, &DeviceSummary::kind) > 0,
                             tr("There is no device of this type."));
    });
}

std::size_t QueuesPanel::count() const {
    return workspace().experiment().queues.size();
}

QStringList QueuesPanel::cellsOf(std::size_t index) const {
    const QueueSpec& queue = workspace().experiment().queues[index];
    const DeviceSummary* device = workspace().devices().ofQueue(index);
    return {QString::number(index),
            (queue.outOfOrder ? tr("out of order") : tr("in order")) + (queue.profiling ? "" : tr(", wall clock")),
            qt(device ? device->name : queue.device)};
}

bool QueuesPanel::reveal(const std::string& pointer, const std::function<void()>& show) {
    return ListPanel::reveal(pointer == "/context_type" ? "/queues/0/context_type" : pointer, show);
}

} // namespace clwb::ui
