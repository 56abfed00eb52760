#include "core/studies/tuner.h"

#include "core/model/names.h"
#include "core/plan/plan.h"
#include "core/studies/baseline.h"
#include "core/studies/build_team.h"
#include "core/studies/finalists.h"
#include "core/studies/point_dealer.h"

#include <algorithm>
#include <future>
#include <thread>

namespace clwb {
namespace {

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

/// The local sizes to try for the slowest launch among those whose kernel has no reqd_work_group_size.
TuneSpace localSizesOf(const Plan& plan, const Report& untuned, const std::vector<KernelSignature>& kernels) {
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

std::uint64_t alignmentOf(const Report& report) {
    return std::ranges::max(report.devices, {}, &DeviceSummary::alignmentBytes).alignmentBytes;
}

/// The values with their expressions evaluated, as the kernel got them.
TuneValues asCompiled(Experiment experiment, TuneValues values, std::optional<std::size_t> step,
                      std::uint64_t alignmentBytes) {
    if (step)
        return values;
    applyValues(experiment, values, step);
    const Scope scope = Scope::of(experiment.params, experiment.defines, alignmentBytes);
    for (auto& [name, value] : values)
        value = findNamed(scope.macros, name) ? *findNamed(scope.macros, name) : macroText(scope, name, value);
    return values;
}

class Tuner {
public:
    Tuner(Client& client, Job job, const TuneEffort& effort, const CallOptions& options,
          const OnUpdate<Tuning>& onUpdate)
        : m_client(client), m_team(client), m_job(std::move(job)), m_effort(effort), m_options(options),
          m_onUpdate(onUpdate) {}

    Tuning run() {
        try {
            const Report checked = checkUntuned();
            const Job given = m_job; // prepare() may add expectations
            const TuneSpace space = prepare(checked);
            const TuneJournal journal(given, m_tuning);
            if (m_effort.startsAfresh)
                journal.remove();
            PointDealer dealer(m_tuning, space, journal, m_job.experiment, m_effort.budget, m_onUpdate);
            std::vector<PointRunner> runners = search(dealer, space, checked);
            const std::size_t resumedPasses = countResumedPasses();
            confirmOnOneOf(runners, dealer);
            const bool isOutdated = countResumedPasses() < resumedPasses;
            if (isOutdated)
                dealer.warn(Code::InvalidExperiment, "a point that passed in the unfinished sweep fails now, so the "
                                                     "other resumed points may be out of date: tune again");
            if (isOutdated || dealer.isExhausted())
                journal.remove();
            if (m_tuning.best())
                m_tuning.bestAsCompiled =
                    asCompiled(m_job.experiment, m_tuning.best()->values, m_tuning.step, alignmentOf(checked));
            m_tuning.status = m_tuning.best() ? (m_tuning.comparesWithUntuned ? Status::Unverified : Status::Passed)
                                              : failureOfPoints();
        } catch (const Failure& failure) {
            m_tuning.status = failure.status;
            m_tuning.diagnostics.insert(m_tuning.diagnostics.begin(), failure.diagnostic);
        }
        return std::move(m_tuning);
    }

private:
    using Seconds = std::chrono::duration<double>;

    std::size_t countResumedPasses() const {
        return static_cast<std::size_t>(std::ranges::count_if(
            m_tuning.points, [](const TunePoint& point) { return point.isResumed && point.run.counts(); }));
    }

    Status failureOfPoints() const {
        for (const TunePoint& point : m_tuning.points)
            if (point.run.status != Status::Passed)
                return point.run.status;
        refuse("/steps", "the driver timed no launch, so there is nothing to compare");
    }

    CallOptions limited() const { return m_options.withTimeoutOr(m_pointTimeout); }

    PointRunner ownRunner(const Report& checked) const {
        const DeviceSummary& device = checked.devices.front();
        return {m_client, m_job, m_tuning.step, device, device.label() + device.onHost()};
    }

    void showStage(std::string stage) {
        m_tuning.stage = std::move(stage);
        m_onUpdate(m_tuning);
    }

    Report checkUntuned() {
        showStage("the untuned experiment");
        constexpr double manyPrograms = 12; // from this many on, the helpers start together with the first runner
        startHelpersIf(programsToTune(m_job.experiment) >= manyPrograms);
        CallOptions options = limited();
        options.progress = [this](const Progress& progress) {
            if (progress.isWaitingInQueue)
                showStage(progress.stage);
        };
        Report checked =
            m_team.check(std::vector(m_team.size(), Job{m_job.experiment, m_job.sources, m_job.device}), options)
                .front();
        if (checked.devices.empty() || (checked.status != Status::Built && m_job.experiment.tune.empty()))
            throw failureOf(checked);
        m_tuning.devices = checked.devices;
        return checked;
    }

    TuneSpace prepare(const Report& checked) {
        const Experiment& experiment = m_job.experiment;
        const Target target(alignmentOf(checked), checked.build ? checked.build->records : std::vector<RecordType>());
        std::optional<TuneSpace> space;
        if (!experiment.tune.empty())
            space = TuneSpace::ofSettings(experiment, target.alignmentBytes);

        showStage("the untuned experiment");
        const auto start = std::chrono::steady_clock::now();
        const Report untuned = ownRunner(checked).measure({}, PointRunner::Way::Brief, limited());
        const Seconds took = std::chrono::steady_clock::now() - start +
                             std::chrono::nanoseconds(checked.build ? checked.build->durationNs : 0);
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
        return *space;
    }

    /// Returns the runners that are still there, and throws the last one's Failure if none is.
    std::vector<PointRunner> search(PointDealer& dealer, const TuneSpace& space, const Report& checked) {
        const PointRunner model = ownRunner(checked);
        std::stop_source over; // ends the waiting of a runner that a scheduler has not started
        const std::stop_callback onStop(m_options.stop, [&over] { over.request_stop(); });
        const auto searchOnOther = [&](const OtherRunner& other) {
            const CallOptions options =
                CallOptions{{}, over.get_token(), m_options.timeout}.withTimeoutOr(m_pointTimeout);
            PointRunner runner = PointRunner::onTwinOf(model, checked, other, {{}, options.stop, Seconds(120)});
            tryPoints(dealer, space, runner, false, options);
            over.request_stop();
            return runner;
        };
        std::vector<std::future<PointRunner>> ends;
        ends.push_back(std::async(std::launch::deferred, [&] {
            PointRunner runner = ownRunner(checked);
            tryPoints(dealer, space, runner, true, limited());
            over.request_stop();
            return runner;
        }));
        for (const OtherRunner& other : m_effort.others)
            ends.push_back(std::async(std::launch::async, searchOnOther, other));

        std::vector<PointRunner> left;
        std::vector<Failure> failures;
        for (std::future<PointRunner>& end : ends) {
            try {
                left.push_back(end.get());
            } catch (const Failure& failure) {
                failures.push_back(failure);
            }
        }
        m_team.stopHelpers();
        for (const Failure& failure : std::span(failures).subspan(left.empty() ? 1 : 0))
            if (failure.diagnostic.code != Code::Cancelled)
                dealer.warn(failure.diagnostic.code, "a runner was left out: " + failure.diagnostic.message);
        if (m_options.stop.stop_requested())
            throw Failure(Status::Cancelled, {.code = Code::Cancelled, .message = "stopped during the search"});
        if (left.empty())
            throw Failure(failures.front().status, failures.front().diagnostic);
        return left;
    }

    /// Only the client's own runner has helpers that compile for it.
    void tryPoints(PointDealer& dealer, const TuneSpace& space, PointRunner& runner, bool isOwn,
                   const CallOptions& options) {
        for (std::vector<TuneIndices> batch; !options.stop.stop_requested();) {
            constexpr double longNs = 2e9; // another runner takes about half a second to start
            if (isOwn)
                startHelpersIf(m_compilerNs * (1 - dealer.fractionDone()) > longNs * dealer.fractionDone());
            if ((batch = dealer.take(isOwn ? m_team.size() : 1, options.stop)).empty())
                return;
            std::size_t done = 0;
            try {
                std::vector<Job> jobs;
                for (const TuneIndices& point : batch)
                    jobs.push_back(runner.jobToCheck(space.valuesAt(point)));
                dealer.announce(valuesText(space.valuesAt(batch.front())));
                const std::vector<Report> built =
                    jobs.size() > 1 ? m_team.check(jobs, options) : std::vector<Report>(1);
                for (; done < batch.size() && (done == 0 || dealer.isInTime()); ++done) {
                    TunePoint point = tryPoint(dealer, runner, space.valuesAt(batch[done]), isOwn, options);
                    point.run.driverNs += built[done].compilerNs();
                    dealer.record(batch[done], std::move(point));
                }
            } catch (...) {
                for (; done < batch.size(); ++done)
                    dealer.giveBack(batch[done], true);
                throw;
            }
            for (; done < batch.size(); ++done)
                dealer.giveBack(batch[done], false);
        }
    }

    TunePoint tryPoint(PointDealer& dealer, PointRunner& runner, const TuneValues& values, bool isOwn,
                       const CallOptions& options) {
        constexpr double clearlySlower = 1.5;
        dealer.announce(valuesText(values));
        const std::optional<double> bestNs = dealer.bestNs();
        const std::optional<double> giveUpNs =
            bestNs && !m_job.samples ? std::optional(clearlySlower * *bestNs) : std::nullopt;
        Report report = runner.measure(values, PointRunner::Way::Brief, options, giveUpNs);
        if (isOwn && report.status == Status::DriverError && m_team.size() > 1) {
            m_team.stopHelpers(); // the helpers' contexts may hold the device memory that this point needs
            report = runner.measure(values, PointRunner::Way::Brief, options, giveUpNs);
            if (report.status != Status::DriverError)
                m_effort.jobs = 1;
        }
        if (isOwn)
            m_compilerNs += report.compilerNs();
        const RunSummary run = RunSummary::of(report);
        return {.values = values,
                .run = run,
                .wasDropped = giveUpNs && run.counts() && run.time->medianNs > *giveUpNs && run.time->samples < 3,
                .device = runner.deviceName()};
    }

    void startHelpersIf(bool savesTime) {
        m_team.growTo(m_effort.jobs.value_or(savesTime ? std::min(4U, std::thread::hardware_concurrency()) : 1));
    }

    void confirmOnOneOf(std::vector<PointRunner>& runners, PointDealer& dealer) {
        for (PointRunner& runner : runners) {
            try {
                return confirmFastestPoints(m_tuning, runner, limited(), m_onUpdate);
            } catch (const Failure& failure) {
                if (&runner == &runners.back() || failure.diagnostic.code == Code::Cancelled)
                    throw;
                dealer.warn(failure.diagnostic.code, "a runner was left out: " + failure.diagnostic.message);
            }
        }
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

} // namespace

Tuning tune(Client& client, Job job, const TuneEffort& effort, const CallOptions& options,
            const OnUpdate<Tuning>& onUpdate) {
    return Tuner(client, std::move(job), effort, options, onUpdate).run();
}

} // namespace clwb
