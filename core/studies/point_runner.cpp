#include "core/studies/point_runner.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/client/runner_process.h"

#include <algorithm>

namespace clwb {

std::vector<OtherRunner> otherRunnersOn(const std::vector<RunnerCommand>& machines, std::size_t each) {
    std::vector<OtherRunner> runners;
    for (const RunnerCommand& machine : machines) {
        const bool isFirst = &machine == &machines.front();
        for (std::size_t twin = 0; twin + (isFirst ? 1 : 0) < each; ++twin)
            runners.push_back({machine, machine.isScheduled ? 0 : twin, isFirst && !machine.isScheduled});
    }
    return runners;
}

Report runPoint(Client& client, const Job& job, const CallOptions& options) {
    Report report = client.runToVerdict(job, options);
    if (exitCodeOf(report.status) == 0)
        client.refine(report, options);
    return report;
}

bool wasInterrupted(const Report& report) {
    return report.status == Status::Cancelled ||
           std::ranges::any_of(report.diagnostics, [](const Diagnostic& diagnostic) {
               return diagnostic.code == Code::Remote || diagnostic.code == Code::RemoteNeedsClwb;
           });
}

Failure failureOf(const Report& report) {
    const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
    return {report.status,
            error == report.diagnostics.end() ? Diagnostic{.message = RunSummary::of(report).problem} : *error};
}

PointRunner::PointRunner(Client& client, Job job, std::optional<std::size_t> step, DeviceSummary model,
                         std::string deviceName)
    : m_client(&client), m_job(std::move(job)), m_step(step), m_model(std::move(model)),
      m_deviceName(std::move(deviceName)) {}

PointRunner PointRunner::onTwinOf(const PointRunner& first, const Report& model, const OtherRunner& other,
                                  const CallOptions& options) {
    if (model.devices.size() > 1)
        refuse(Code::NoDevice, {}, "the experiment's queues use several devices");
    auto client = std::make_unique<Client>(std::make_unique<RunnerProcess>(other.command));
    const DeviceListing listing = client->listDevices(false, options);
    const std::vector<DeviceSummary> devices = listing.devices();
    if (devices.empty() && !listing.diagnostics.empty())
        throw Failure(Status::Crashed, listing.diagnostics.front());
    const DeviceSummary& wanted = model.devices.front();
    std::vector<std::size_t> twins;
    for (std::size_t i = 0; i < devices.size(); ++i)
        if (devices[i].isSameModelAs(wanted) && !(other.isOnFirstMachine && i == model.deviceIndices.front()))
            twins.push_back(i);
    if (other.twin >= twins.size())
        refuse(Code::NoDevice, {},
               formatted("there is no {}{} with driver {}{}, and times from other models cannot be ranked with its own",
                         other.isOnFirstMachine || other.twin > 0 ? "further " : "", wanted.name, wanted.driverVersion,
                         DeviceSummary{.host = other.command.host}.onHost()));
    Job job = first.m_job;
    job.device = selectorOf(devices, twins[other.twin]);
    PointRunner runner(*client, job, first.m_step, wanted, job.device + devices[twins[other.twin]].onHost());
    runner.m_ownClient = std::move(client);
    return runner;
}

Job PointRunner::jobToCheck(const TuneValues& values) const {
    Job job{m_job.experiment, m_job.sources, m_job.device};
    if (!values.empty())
        applyValues(job.experiment, values, m_step);
    return job;
}

Report PointRunner::measure(const TuneValues& values, Way way, const CallOptions& options,
                            std::optional<double> giveUpNs) {
    Job job = m_job;
    job.experiment = jobToCheck(values).experiment;
    job.briefTiming = way == Way::Brief;
    job.keepsBuffers = job.reusesBuffers = way != Way::Ordinary;
    job.samples = way == Way::Ordinary ? 0 : job.samples;
    job.giveUpNs = giveUpNs ? std::optional(static_cast<std::int64_t>(*giveUpNs)) : std::nullopt;
    Report report = runPoint(*m_client, job, options);
    if (wasInterrupted(report))
        throw failureOf(report);
    // A scheduler may put a new runner on another kind of node.
    if (!report.devices.empty() && !m_model.isSameModelAs(report.devices.front()))
        throw Failure(Status::Crashed,
                      {.code = Code::Remote,
                       .message = formatted("the runner has moved from {} to {}: ask the scheduler for one model",
                                            m_model.name, report.devices.front().name)});
    return report;
}

} // namespace clwb
