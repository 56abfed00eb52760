#include "core/engine/engine.h"

#include "core/base/format.h"
#include "core/diagnostics/build_hints.h"
#include "core/engine/builder.h"
#include "core/engine/compiled_code.h"
#include "core/engine/live_objects.h"
#include "core/engine/live_run.h"
#include "core/engine/memory_trip.h"
#include "core/engine/oclgrind.h"
#include "core/engine/output_capture.h"
#include "core/engine/recorded_run.h"
#include "core/engine/result_notes.h"
#include "core/engine/result_store.h"
#include "core/engine/sanitized_run.h"
#include "core/engine/stack_overflow.h"
#include "core/engine/stray_writes.h"
#include "core/engine/timing.h"
#include "core/plan/queue_choice.h"
#include "core/plan/simulation.h"
#include "core/report/status.h"

#include <algorithm>

namespace clwb {
namespace {

Context makeContext(const std::vector<Device>& devices, ContextType type) {
    if (type == ContextType::FromDevices)
        return Context::ofDevices(devices);
    const auto refuseType = [&](const Device& device) {
        refuse(Code::NoDevice, "/context_type",
               formatted("a context of type {} does not hold {}: choose another device or context type", nameOf(type),
                         device.summary.name));
    };
    const cl_device_type native = type == ContextType::All   ? CL_DEVICE_TYPE_ALL
                                  : type == ContextType::Gpu ? CL_DEVICE_TYPE_GPU
                                                             : CL_DEVICE_TYPE_CPU;
    if ((devices.front().info<cl_device_type>(CL_DEVICE_TYPE) & native) == 0)
        refuseType(devices.front());
    Context context = Context::ofType(devices.front().platform, native);
    for (const Device& device : devices)
        if (!context.contains(device))
            refuseType(device);
    return context;
}

void append(std::vector<Diagnostic>& to, const std::vector<Diagnostic>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

bool needsLayouts(const Experiment& experiment) {
    return std::ranges::any_of(experiment.buffers,
                               [](const BufferSpec& buffer) { return buffer.as<StructArraySpec>() != nullptr; });
}

/// Runs `work`, and turns what it throws into the report's status.
template <class Work>
Report reported(Work work) {
    Report report;
    try {
        work(report);
    } catch (const Failure& failure) {
        report.fail(failure);
    } catch (const CompileError& error) {
        report.status = Status::BuildFailed;
        append(report.diagnostics, error.messages);
    } catch (const std::bad_alloc&) {
        report.fail({Status::Invalid,
                     {.code = Code::TooLarge,
                      .message = "the host ran out of memory: make the buffers smaller",
                      .pointer = "/buffers"}});
    }
    return report;
}

} // namespace

class Engine::State {
public:
    const Machine& machine(const ProgressSink& progress) {
        if (!m_machine)
            m_machine = findPlatforms(leftOut, progress);
        return *m_machine;
    }

    /// Chooses the devices, and notes them in the report.
    Builder& builderFor(const Job& job, Report& report, const ProgressSink& progress) {
        std::vector<Device> all;
        std::vector<DeviceSummary> summaries;
        append(report.diagnostics, machine(progress).warnings);
        for (const Platform& platform : machine(progress).platforms) {
            for (const Device& device : platform.devices) {
                all.push_back(device);
                summaries.push_back(device.summary);
            }
        }
        const QueueChoice choice = chooseQueues(job.experiment, summaries, job.device);
        std::vector<Device> devices;
        for (const std::size_t index : choice.devices) {
            devices.push_back(all[index]);
            report.devices.push_back(summaries[index]);
        }
        report.queues = choice.queues;
        report.deviceIndices = choice.devices;
        append(report.diagnostics, choice.diagnostics);

        // A new context makes the first build slow, so each is kept.
        const std::pair key(choice.devices, job.experiment.contextType);
        if (!m_builders.contains(key)) {
            progress({"creating the context"});
            m_builders.emplace(key, Builder(makeContext(devices, key.second), devices));
        }
        return m_builders.at(key);
    }

    static const Program& build(const Job& job, Builder& builder, Report& report, const ProgressSink& progress) {
        const ProgramText text(
            job.sources,
            Scope::of(job.experiment.params, job.experiment.defines, builder.context().alignmentBytes()).macros);
        const Build& build = builder.build(text, progress);
        report.build = build.result;
        for (Diagnostic diagnostic : build.diagnostics) {
            text.locate(diagnostic);
            if (std::ranges::count(report.diagnostics, diagnostic) == 0) // several devices may report the same problem
                report.diagnostics.push_back(std::move(diagnostic));
        }
        if (const Device& device = builder.devices().front(); !build.result.succeeded)
            append(report.diagnostics, buildHints(report.diagnostics, text.text(), text.options(), device.summary.name,
                                                  abilitiesOf(device).extensions));
        report.status = build.result.succeeded ? Status::Built : Status::BuildFailed;
        return build.program;
    }

    static const Program& buildForOclgrind(const Job& job, Builder& builder, Report& report,
                                           const ProgressSink& progress) {
        OclgrindLog log;
        try {
            return build(job, builder, report, progress);
        } catch (const OpenClError&) {
            log.throwIfItGaveUp();
            throw;
        }
    }

    Setup setUp(const Job& job, const Builder& builder, Plan plan, const Program& program, Report& report) {
        std::vector<bool> outOfOrder;
        for (const QueueReport& queue : report.queues)
            outOfOrder.push_back(queue.outOfOrder);
        Setup setup{builder.context(), builder.devices(), report.queues, std::move(plan)};
        setup.isSimulated = job.sanitize;
        for (const auto& cached : m_inputs.arrays)
            setup.reclaimableBytes += cached.second.values().sizeBytes();
        if (kept && kept->setup.devices.front().summary.kind == DeviceKind::Cpu)
            setup.reclaimableBytes += kept->buffers->deviceBytes();
        setup.schedule = makeSchedule(setup.plan, report.build->kernels, outOfOrder);
        append(report.diagnostics, setup.schedule.warnings);
        if (job.sources.reference)
            setup.reference.emplace(job.sources, setup.plan, m_python);
        setup.checks = makeCheckPlan(setup.plan, setup.schedule, job.sources,
                                     setup.reference ? &setup.reference->text() : nullptr, job.experiment.guard);
        checkLimits(setup, program);
        return setup;
    }

    /// With `instrumented`, those kernels run in place of the program's.
    Report run(Job job, const std::vector<InstrumentedKernel>* instrumented, const ProgressSink& progress);

    void execute(Job& job, const std::vector<InstrumentedKernel>* instrumented, Builder& builder, Setup checked,
                 const Program& program, Report& report, const ProgressSink& progress) {
        std::shared_ptr<LiveRun> run = std::move(kept);
        job.keepsBuffers = job.keepsBuffers && !instrumented;
        if (!run || !job.reusesBuffers || instrumented || !run->takeOver(checked, job, report)) {
            run.reset(); // its memory is freed before the new run takes any
            run = std::make_shared<LiveRun>(std::move(checked), job, files, m_compiler, m_inputs, report.output,
                                            progress);
            report.reused = run->data.reused();
        }
        const Setup& setup = run->setup;
        const HostData& data = run->data;
        Execution& execution = run->execution;
        std::optional<SanitizedRun> sanitized;
        if (instrumented)
            sanitized.emplace(*instrumented, job.sources.options, builder, run->setup, execution, progress);
        if (std::string cause = stackOverflowIn(setup, job.sources); !cause.empty())
            progress({.stage = "uploading the buffers", .crashCause = std::move(cause)});
        OutputCapture output;
        std::optional<OclgrindLog> oclgrind;
        if (job.sanitize)
            oclgrind.emplace();
        Readings readings = run->verdictPass(job, builder, report, progress);
        report.output += output.finish();
        std::vector<Diagnostic> findings;
        if (sanitized)
            findings = sanitized->finishVerdictPass(report);
        if (oclgrind)
            findings = oclgrind->findings(setup, execution, ProgramText(job.sources, setup.plan.scope.macros), report);
        if (report.sanitized)
            makeRacingStepsErrors(report.diagnostics);
        report.objects = describeObjects(setup, execution, program);

        append(findings, findStrayWrites(setup, data, readings));
        const bool hasFaults = std::ranges::count(findings, Severity::Error, &Diagnostic::severity) > 0;
        report.diagnostics.insert(report.diagnostics.begin(), findings.begin(), findings.end());
        // A faulty kernel is not run again, and racing steps would change their results by themselves.
        const bool isSound =
            !hasFaults && std::ranges::count(report.diagnostics, Code::UnorderedSteps, &Diagnostic::code) == 0;
        const Judgement judgement = run->judgeReadings(std::move(readings), isSound, report, progress);
        report.verdictPasses = 1 + execution.reruns();
        append(report.diagnostics, notesOnResults(setup, data, judgement, job.sources.options));
        results = ResultStore(setup, data, judgement, earlier, report);
        report.comparedWithCapture = std::ranges::any_of(
            setup.checks.checks, [](const Check& check) { return check.expected.reading.isCaptured; });
        if (report.comparedWithCapture)
            report.baseline = "what the application got";
        report.status = statusOf(report);

        if (hasFaults) {
            job.samples = 0;
            m_inputs = {}; // a stray write may have changed the cached inputs
        }
        if (sanitized) // a time with checks is not the kernel's
            return;
        report.coldCache = job.coldCache && job.samples != 0;
        run->timer.emplace(job, setup, report.commands,
                           report.coldCache ? std::optional(CacheEvictor(builder, progress)) : std::nullopt);
        report.kernels = run->timer->kernels();
        report.ceilings = keptCeilings(setup.devices.front());
        report.timingIsPending = !run->timer->isDone();
        if (run->buffers && !hasFaults)
            kept = run;
        if (report.timingIsPending)
            live = std::move(run);
    }

    /// Calls `work` with a RecordedRun of the job. The outcome is `built` unless something failed.
    template <class Work>
    Outcome withRecordedRun(const Job& job, const std::vector<InstrumentedKernel>& kernels,
                            const ProgressSink& progress, Work work) {
        return Outcome::of(reported([&](Report& report) {
            Builder& builder = builderFor(job, report, progress);
            const Program program = build(job, builder, report, progress);
            if (!program.isBuilt())
                return;
            Plan plan = makePlan(job.experiment, {builder.context().alignmentBytes(), report.build->records});
            LiveRun run(setUp(job, builder, std::move(plan), program, report), job, files, m_compiler, m_inputs,
                        report.output, progress);
            report.diagnostics.clear(); // the run itself has given these warnings
            const OutputCapture repeatedOutput;
            RecordedRun recorded(kernels, job.sources.options, builder, run.setup, run.execution, progress);
            work(recorded);
        }));
    }

    ProbeReply probe(Job job, const ProgressSink& progress) {
        auto saved = std::tuple(std::exchange(results, {}), std::exchange(earlier, {}), std::exchange(m_inputs, {}),
                                std::move(live), std::move(kept));
        const Report report = run(std::move(job), nullptr, progress);
        ProbeReply reply{Outcome::of(report),
                         report.results.empty() ? "" : results.bytes(0, 0, report.results[0].scalars())};
        std::tie(results, earlier, m_inputs, live, kept) = std::move(saved);
        return reply;
    }

    ResultStore results;
    std::map<std::string, HostArray> earlier;
    LeftOutDrivers leftOut;
    ReceivedFiles files;

private:
    std::optional<Machine> m_machine;
    std::map<std::pair<std::vector<std::size_t>, ContextType>, Builder> m_builders;
    CCompiler m_compiler;
    PythonProcess m_python;
    InputCache m_inputs;

public:
    // These are declared last, so that they are destroyed before the members that they refer to.
    std::shared_ptr<LiveRun> live; ///< while its timing is pending
    std::shared_ptr<LiveRun> kept; ///< while its buffers stay on the device
};

Engine::Engine() : m_state(std::make_unique<State>()) {}

Engine::~Engine() = default;

void Engine::leaveOut(std::map<std::string, std::string> drivers) {
    m_state->leftOut = std::move(drivers);
}

DeviceListing Engine::listDevices(bool withImageFormats, const ProgressSink& progress) {
    try {
        return describe(m_state->machine(progress), withImageFormats, progress);
    } catch (const Failure& failure) {
        return {.diagnostics = {failure.diagnostic}};
    }
}

Report Engine::check(const Job& job, const ProgressSink& progress) {
    return reported([&](Report& report) {
        // The build comes first, so that the editor gets its marks even while a form is half filled in.
        Builder& builder = m_state->builderFor(job, report, progress);
        const Program& program = State::build(job, builder, report, progress);
        if (!program.isBuilt() && needsLayouts(job.experiment))
            return;
        Plan plan = makePlan(job.experiment, {builder.context().alignmentBytes(), report.build->records});
        for (const PlannedBuffer& buffer : plan.buffers)
            if (const auto misaligned = misalignment(plan, buffer))
                report.diagnostics.push_back(*misaligned);
        if (program.isBuilt())
            m_state->setUp(job, builder, std::move(plan), program, report);
    });
}

Report Engine::State::run(Job job, const std::vector<InstrumentedKernel>* instrumented, const ProgressSink& progress) {
    if (auto copies = results.copiesToKeep(); !copies.empty()) // a run that fails to build leaves none
        earlier = std::move(copies);
    results = {};
    live.reset();
    return reported([&](Report& report) {
        report.sanitized = job.sanitize || instrumented;
        if (job.sanitize)
            useOclgrind(job);
        Builder& builder = builderFor(job, report, progress);
        Target target(builder.context().alignmentBytes());
        std::optional<Plan> early; // so that a bad experiment is refused without waiting for the compiler
        if (!needsLayouts(job.experiment))
            early = makePlan(job.experiment, target);
        if (early && job.sanitize)
            checkFitsSimulator(job.experiment, target);
        if (job.experiment.steps.empty())
            refuse("/steps", "the experiment has no step, so there is nothing to run: add a launch");
        const Program program =
            job.sanitize ? buildForOclgrind(job, builder, report, progress) : build(job, builder, report, progress);
        if (!program.isBuilt())
            return;
        target.records = report.build->records;
        Plan plan = early ? std::move(*early) : makePlan(job.experiment, target);
        plan.records = target.records;
        if (!early && job.sanitize)
            checkFitsSimulator(job.experiment, target);
        Setup setup = setUp(job, builder, std::move(plan), program, report);
        execute(job, instrumented, builder, std::move(setup), program, report, progress);
    });
}

Report Engine::run(Job job, const ProgressSink& progress) {
    return m_state->run(std::move(job), nullptr, progress);
}

Report Engine::sanitize(Job job, const std::vector<InstrumentedKernel>& kernels, const ProgressSink& progress) {
    job.sanitize = false; // which would mean Oclgrind
    return m_state->run(std::move(job), &kernels, progress);
}

RecordReply Engine::record(const Job& job, const std::vector<InstrumentedKernel>& kernels, const RecordRequest& request,
                           const ProgressSink& progress) {
    RecordReply reply;
    static_cast<Outcome&>(reply) =
        m_state->withRecordedRun(job, kernels, progress, [&](RecordedRun& run) { run.record(request, reply); });
    return reply;
}

ProfileReply Engine::profile(const Job& job, const std::vector<InstrumentedKernel>& kernels,
                             const ProfileRequest& request, const ProgressSink& progress) {
    std::optional<Profile> profile;
    Outcome outcome =
        m_state->withRecordedRun(job, kernels, progress, [&](RecordedRun& run) { profile = run.profile(request); });
    return {std::move(outcome), std::move(profile)};
}

ProbeReply Engine::probe(Job job, const ProgressSink& progress) {
    return m_state->probe(std::move(job), progress);
}

TimingReply Engine::time(std::int64_t sliceNs, const ProgressSink& progress) {
    std::shared_ptr<LiveRun> run = std::move(m_state->live);
    Report timed = reported([&](Report& report) {
        report.status = Status::Built;
        if (!run)
            return;
        const OutputCapture repeatedOutput;
        run->timer->advance(run->execution, sliceNs, stepsStage(run->setup.plan) + " again, for timing", progress);
        report.kernels = run->timer->kernels();
        report.timingIsPending = !run->timer->isDone();
        if (report.timingIsPending)
            m_state->live = std::move(run);
    });
    return {Outcome::of(timed), std::move(timed.kernels), timed.timingIsPending};
}

CodeReply Engine::compile(const Job& job, const ProgressSink& progress) {
    std::optional<CompiledCode> code;
    Report built = reported([&](Report& report) {
        Builder& builder = m_state->builderFor(job, report, progress);
        if (State::build(job, builder, report, progress).isBuilt())
            code = compiledCodeOf(
                builder, job.sources,
                Scope::of(job.experiment.params, job.experiment.defines, builder.context().alignmentBytes()).macros,
                progress);
    });
    return {Outcome::of(built), std::move(built.build), std::move(code)};
}

CeilingsReply Engine::measureCeilings(const std::string& device, const ProgressSink& progress) {
    std::optional<Ceilings> ceilings;
    const Report measured = reported([&](Report& report) {
        ceilings = clwb::measureCeilings(m_state->builderFor({.device = device}, report, progress), progress);
        report.status = Status::Built;
    });
    return {Outcome::of(measured), ceilings};
}

MemoryReply Engine::measureMemory(const MemoryRequest& request, const ProgressSink& progress) {
    MemoryReply reply;
    const Report failed = reported([&](Report& report) {
        reply = measureTrips(m_state->builderFor({.device = request.device}, report, progress), request, progress);
    });
    return reply.point ? reply : MemoryReply{{.status = failed.status, .diagnostics = failed.diagnostics}};
}

ReceivedFiles& Engine::files() {
    return m_state->files;
}

const ResultStore& Engine::results() const {
    return m_state->results;
}

} // namespace clwb
