#include "core/studies/sweeps.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/model/names.h"
#include "core/plan/plan.h"
#include "core/studies/baseline.h"
#include "core/studies/build_team.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace clwb {
namespace {

using SteadyClock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

CallOptions withTimeout(CallOptions options, Seconds fallback) {
    options.timeout = options.timeout.value_or(fallback);
    return options;
}

/// Runs to the verdict, and times the run only if it did not fail. The verdict and the timing each get the whole
/// timeout.
Report runPoint(Client& client, const Job& job, const CallOptions& options) {
    Report report = client.runToVerdict(job, options);
    if (exitCodeOf(report.status) == 0)
        client.refine(report, options);
    return report;
}

/// Whether the user stopped the run or the link to the remote host failed. Neither is the fault of the point being
/// tried.
bool wasInterrupted(const Report& report) {
    return report.status == Status::Cancelled ||
           std::ranges::any_of(report.diagnostics, [](const Diagnostic& diagnostic) {
               return diagnostic.code == Code::Remote || diagnostic.code == Code::RemoteNeedsClwb;
           });
}

bool expectsAnything(const Job& job) {
    Experiment experiment = job.experiment;
    const auto isSet = [](const Values* expectation) { return expectation->kind != Values::Kind::None; };
    return job.sources.reference || std::ranges::any_of(expectationsIn(experiment), isSet);
}

/// The most programs that tuning may compile: each value of a define needs another program, and a param's does not.
double programsToTune(const Experiment& experiment) {
    double programs = 1;
    for (const auto& [name, values] : experiment.tune)
        programs *= findNamed(experiment.defines, name) ? static_cast<double>(values.size()) : 1;
    return programs;
}

Failure failureOf(const Report& report) {
    const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
    return {report.status,
            error == report.diagnostics.end() ? Diagnostic{.message = RunSummary::of(report).problem} : *error};
}

class Tuner {
public:
    Tuner(Client& client, Job job, const TuneEffort& effort, const CallOptions& options,
          const OnUpdate<Tuning>& onUpdate)
        : m_client(client), m_team(client), m_job(std::move(job)), m_effort(effort), m_options(options),
          m_onUpdate(onUpdate) {}

    Tuning run() {
        try {
            TuneSpace space = prepare();
            search(space, m_effort.budget.value_or(space.isRandom() ? Seconds(60) : Seconds::max()));
            confirmFastestPoints();
            m_tuning.status = m_tuning.best() ? (m_tuning.comparesWithUntuned ? Status::Unverified : Status::Passed)
                                              : failureOfPoints();
        } catch (const Failure& failure) {
            m_tuning.status = failure.status;
            m_tuning.diagnostics.push_back(failure.diagnostic);
        }
        return std::move(m_tuning);
    }

private:
    Status failureOfPoints() const {
        for (const TunePoint& point : m_tuning.points)
            if (point.run.status != Status::Passed)
                return point.run.status;
        refuse("/steps", "the driver timed no launch, so there is nothing to compare");
    }

    void showStage(std::string stage, double fraction) {
        m_tuning.stage = std::move(stage);
        m_tuning.fraction = fraction;
        m_onUpdate(m_tuning);
    }

    Experiment experimentAt(const TuneValues& values) const {
        Experiment experiment = m_job.experiment;
        if (!values.empty())
            applyValues(experiment, values, m_tuning.step);
        return experiment;
    }

    Report measure(const TuneValues& values, bool isBrief) {
        Job job = m_job;
        job.briefTiming = isBrief;
        job.experiment = experimentAt(values);
        Report report = runPoint(m_client, job, withTimeout(m_options, m_pointTimeout));
        if (wasInterrupted(report))
            throw failureOf(report);
        return report;
    }

    TuneSpace prepare() {
        showStage("the untuned experiment", 0);
        constexpr double manyPrograms = 12; // from this many on, the helpers start together with the first runner
        startHelpersIf(programsToTune(m_job.experiment) >= manyPrograms);
        const Report checked = buildAtOnce(std::vector<TuneValues>(m_team.size())).front();
        const Experiment& experiment = m_job.experiment;
        if (checked.devices.empty() || (checked.status != Status::Built && experiment.tune.empty()))
            throw failureOf(checked);
        m_tuning.devices = checked.devices;
        const Target target(std::ranges::max(checked.devices, {}, &DeviceSummary::alignmentBytes).alignmentBytes,
                            checked.build ? checked.build->records : std::vector<RecordType>());
        std::optional<TuneSpace> space;
        if (!experiment.tune.empty())
            space = TuneSpace::ofSettings(experiment, target.alignmentBytes);
        const auto start = SteadyClock::now();
        const Report untuned = measure({}, true);
        const Seconds took =
            SteadyClock::now() - start + std::chrono::nanoseconds(checked.build ? checked.build->durationNs : 0);
        m_pointTimeout = Seconds(5) + (untuned.status == Status::TimedOut ? Seconds(5) : 10 * took);
        m_tuning.untuned = RunSummary::of(untuned);
        m_tuning.untuned.driverNs += checked.compilerNs();
        m_tuning.comparesWithUntuned = !expectsAnything(m_job);
        if (m_tuning.comparesWithUntuned && exitCodeOf(untuned.status) != 0)
            throw failureOf(untuned);
        if (m_tuning.comparesWithUntuned)
            expectResults(m_job, m_client, untuned, m_options);
        if (!space)
            space = localSizesOf(makePlan(experiment, target), untuned, checked.build->kernels);
        m_tuning.axes = space->axes();
        m_tuning.step = space->step();
        m_tuning.gridSize = space->size();
        m_tuning.isRandom = space->isRandom();
        return *space;
    }

    /// The local sizes to try for the slowest launch among those whose kernel has no reqd_work_group_size.
    static TuneSpace localSizesOf(const Plan& plan, const Report& untuned,
                                  const std::vector<KernelSignature>& kernels) {
        const PlannedStep* slowest = nullptr;
        std::int64_t longest = -1;
        for (const PlannedStep& step : plan.steps) {
            const auto timing = std::ranges::find(untuned.kernels, step.authored, &KernelTiming::step);
            const std::int64_t time = timing == untuned.kernels.end() ? 0 : timing->totalNs;
            if (!step.launch() || time <= longest ||
                !std::ranges::find(kernels, step.spec.subject(), &KernelSignature::name)->requiredLocalSize.empty())
                continue;
            slowest = &step;
            longest = time;
        }
        if (!slowest)
            refuse("/tune", "no launch has a local size that may vary: list values for a param or a define to tune");
        return TuneSpace::ofLocalSizes(slowest->authored, slowest->global);
    }

    void search(TuneSpace& space, Seconds budget) {
        const auto start = SteadyClock::now();
        const auto isInTime = [&] { return m_tuning.points.empty() || SteadyClock::now() - start < budget; };
        const auto done = [&] {
            return std::max((SteadyClock::now() - start) / budget,
                            static_cast<double>(m_tuning.points.size()) / space.size());
        };
        while (isInTime()) {
            constexpr double longNs = 2e9; // another runner takes about half a second to start
            startHelpersIf(m_compilerNs * (1 - done()) > longNs * done());
            std::vector<TuneValues> batch;
            for (std::optional<TuneValues> values; batch.size() < m_team.size() && (values = space.next());)
                batch.push_back(std::move(*values));
            if (batch.empty())
                break;
            showStage(valuesText(batch.front()), 0.9 * done());
            const std::vector<Report> built = batch.size() > 1 ? buildAtOnce(batch) : std::vector<Report>(1);
            for (std::size_t i = 0; i < batch.size() && isInTime(); ++i) {
                showStage(valuesText(batch[i]), 0.9 * done());
                tryPoint(batch[i]).driverNs += built[i].compilerNs();
            }
        }
        m_team.stopHelpers();
    }

    void startHelpersIf(bool savesTime) {
        m_team.growTo(m_effort.jobs.value_or(savesTime ? std::min(4U, std::thread::hardware_concurrency()) : 1));
    }

    std::vector<Report> buildAtOnce(const std::vector<TuneValues>& batch) {
        std::vector<Job> jobs;
        for (const TuneValues& values : batch)
            jobs.push_back({experimentAt(values), m_job.sources, m_job.device});
        return m_team.check(jobs, withTimeout(m_options, m_pointTimeout));
    }

    RunSummary& tryPoint(const TuneValues& values) {
        Report report = measure(values, true);
        if (report.status == Status::DriverError && m_team.size() > 1) {
            m_team.stopHelpers(); // the helpers' contexts may hold the device memory that this point needs
            report = measure(values, true);
            if (report.status != Status::DriverError)
                m_effort.jobs = 1;
        }
        m_compilerNs += report.compilerNs();
        m_tuning.points.push_back({values, RunSummary::of(report), false, experimentAt(values) == m_job.experiment});
        return m_tuning.points.back().run;
    }

    /// Verifies and measures the fastest points again: a brief measurement can be fast by chance, and a kernel with a
    /// race may be wrong only in some runs.
    void confirmFastestPoints() {
        constexpr std::size_t contenders = 3, mostRounds = 20;
        std::size_t confirmed = 0;
        for (const std::size_t index : m_tuning.ranking()) {
            TunePoint& point = m_tuning.points[index];
            // If the best point turns out slower, every point that now seems faster is measured again too.
            const double reach = confirmed < contenders ? 1.25 : 1;
            if (!point.run.counts() || confirmed == mostRounds ||
                (confirmed > 0 && point.run.time->medianNs >= reach * m_tuning.best()->run.time->medianNs))
                break;
            showStage(valuesText(point.values) + " again",
                      0.9 + 0.07 * static_cast<double>(confirmed) / static_cast<double>(confirmed + 1));
            remeasure(point.run, point.values);
            point.isConfirmed = point.run.counts();
            confirmed += point.isConfirmed ? 1 : 0;
        }
        if (confirmed > 0 && exitCodeOf(m_tuning.untuned.status) == 0) {
            showStage("the untuned experiment again", 0.975);
            remeasure(m_tuning.untuned, {});
        }
    }

    void remeasure(RunSummary& run, const TuneValues& values) {
        const double earlierNs = run.driverNs;
        // Only brief timing repeats a slow kernel at all.
        run = RunSummary::of(measure(values, run.time && run.time->medianNs > 0.5e9));
        run.driverNs += earlierNs;
    }

    Client& m_client;
    BuildTeam m_team;
    Job m_job;
    TuneEffort m_effort;
    const CallOptions& m_options;
    const OnUpdate<Tuning>& m_onUpdate;
    Seconds m_pointTimeout{60};
    double m_compilerNs = 0; ///< the time that the points so far have waited for the compiler
    Tuning m_tuning;
};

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

Tuning tune(Client& client, Job job, const TuneEffort& effort, const CallOptions& options,
            const OnUpdate<Tuning>& onUpdate) {
    return Tuner(client, std::move(job), effort, options, onUpdate).run();
}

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
            const Report report = runPoint(client, job, withTimeout(options, Seconds(30)));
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
        const CallOptions limited = withTimeout(options, Seconds(60));
        list.runs.push_back({list.stage, run ? run(client, job, limited) : runPoint(client, job, limited)});
    }
}

} // namespace clwb
