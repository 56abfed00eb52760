#include "core/studies/sweeps.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/model/names.h"
#include "core/plan/plan.h"
#include "core/studies/point_runner.h"

#include <algorithm>
#include <utility>

namespace clwb {
namespace {

std::uint64_t firstSize(const Experiment& experiment, const std::string& param) {
    constexpr std::uint64_t mostHalvings = 10, least = 16;
    Experiment(experiment).set(param, "1"); // throws if there is no param of this name
    const Scope scope = Scope::of(experiment.params, experiment.defines, 1);
    std::uint64_t size = scope.size(param, "/params", "the param to sweep", 1);
    for (std::uint64_t k = 0; k < mostHalvings && size % 2 == 0 && size / 2 >= least; ++k)
        size /= 2;
    return size;
}

} // namespace

SizeSweep sweepSizes(Client& client, Job job, const std::string& param, const CallOptions& options,
                     const OnUpdate<SizeSweep>& onUpdate) {
    constexpr std::size_t mostPoints = 28;
    constexpr double slowNs = 250e6, largeBytes = 1 << 28;
    SizeSweep sweep{.param = param};
    job.briefTiming = true;
    try {
        bool hasRun = false;
        for (std::uint64_t size = firstSize(job.experiment, param); sweep.points.size() < mostPoints && size > 0;
             size *= 2) {
            sweep.stage = formatted("{} = {}", param, grouped(size));
            onUpdate(sweep);
            job.experiment.set(param, std::to_string(size));
            const Report report = runPoint(client, job, options.withTimeoutOr(std::chrono::seconds(30)));
            if (wasInterrupted(report) || (report.status == Status::Invalid && report.devices.empty()))
                throw failureOf(report);
            if (sweep.devices.empty())
                sweep.devices = report.devices;
            const RunSummary& run = sweep.points.emplace_back(size, RunSummary::of(report)).run;
            double held = 0;
            for (const Command& command : report.commands)
                held = std::max(held, static_cast<double>(command.bytes.value_or(0)));
            const double load = std::max(
                {run.time ? run.time->medianNs / slowNs : 0, run.hostNs.value_or(0) / slowNs, held / largeBytes});
            sweep.fraction = std::max(sweep.fraction, load);
            // A small size may be refused, for example because the local size does not divide it. Once a size has run,
            // a failure ends the sweep.
            const bool ran = exitCodeOf(run.status) == 0;
            if (load >= 1 || (hasRun && !ran) || run.status == Status::TimedOut)
                break;
            if (ran && !std::exchange(hasRun, true))
                std::erase_if(sweep.points, [](const SizePoint& point) { return point.run.status == Status::Invalid; });
        }
        sweep.status = sweep.points.front().run.status;
        for (const SizePoint& point : sweep.points) // a size that was refused is no fault of the kernel
            if (const Status status = point.run.status;
                status != Status::Invalid && (sweep.status == Status::Invalid || status < sweep.status))
                sweep.status = status;
    } catch (const Failure& failure) {
        sweep.status = failure.status;
        sweep.diagnostics.push_back(failure.diagnostic);
    }
    return sweep;
}

void runOnAllDevices(Client& client, Job job, RunList& list, const CallOptions& options,
                     const OnUpdate<RunList>& onUpdate, const RunOnDevice& run) {
    const DeviceListing listing = client.listDevices(false, options);
    const std::vector<DeviceSummary> devices = listing.devices();
    if (devices.empty() && !listing.diagnostics.empty())
        throw Failure(Status::DriverError, listing.diagnostics.front());
    selectDevice(devices, "auto"); // throws, with advice, if there is no device
    list.subject = "device";
    for (std::size_t i = 0; i < devices.size() && !options.stop.stop_requested(); ++i) {
        job.device = selectorOf(devices, i);
        list.stage = job.device + devices[i].onHost();
        list.fraction = static_cast<double>(i) / static_cast<double>(devices.size());
        onUpdate(list);
        const CallOptions limited = options.withTimeoutOr(std::chrono::seconds(60));
        list.runs.push_back({list.stage, run ? run(client, job, limited) : runPoint(client, job, limited)});
    }
}

} // namespace clwb
