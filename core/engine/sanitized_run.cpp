#include "core/engine/sanitized_run.h"

#include "core/base/format.h"

#include <algorithm>

namespace clwb {
SanitizedRun::SanitizedRun(const std::vector<InstrumentedKernel>& kernels, const std::string& options, Builder& builder,
                           Setup& setup, Execution& execution, const ProgressSink& progress)
    : m_options(options), m_builder(builder), m_setup(setup), m_execution(execution), m_progress(progress) {
    for (std::size_t i = 0; i < setup.plan.steps.size(); ++i) {
        const PlannedStep& step = setup.plan.steps[i];
        if (!step.launch())
            continue;
        const std::string& name = step.spec.subject();
        if (!m_builds.contains(name)) {
            const InstrumentedKernel& source = instrumentedKernelOf(step, kernels, Purpose::Sanitize);
            m_builds.emplace(name, Builds{source, {builder, source, options, CheckedKernel::Mode::Checks, progress}});
            noteUncheckedSites(source);
        }
        chooseLocalSize(i, m_builds.at(name));
        m_passes[step.authored].total += step.times;
    }
    execution.replaceLaunches([this](std::size_t step) { return launch(step); });
}

SanitizedRun::~SanitizedRun() {
    m_execution.replaceLaunches({});
}

void SanitizedRun::chooseLocalSize(std::size_t step, const Builds& builds) {
    if (!builds.checking.chooseLocalSize(m_setup, step, builds.source))
        return;
    const SanitizedLaunch launch{m_setup, step, builds.source};
    if (launch.grid().itemsPerGroup == 1 && launch.itemCount() > 1 && launch.hasLocalMemory())
        m_findings.addUnchecked({}, 0,
                                formatted("races in the local memory of {}, since no group size divides its launch, so "
                                          "each group has one work-item: use a rounder size",
                                          launch.kernel.name));
}

void SanitizedRun::noteUncheckedSites(const InstrumentedKernel& kernel) {
    for (const Site& site : kernel.sites) {
        if (site.kind == SiteKind::Unchecked)
            m_findings.addUnchecked(site.file, site.line, site.name);
        else if (site.kind == SiteKind::Pixel && site.writes)
            m_findings.addUnchecked(site.file, site.line, "races between the writes to the image " + site.name);
    }
}

void SanitizedRun::announce(const std::string& stage, std::size_t step) const {
    const double done = static_cast<double>(m_setup.launches[step].visit.position) /
                        static_cast<double>(passesOfAllSteps(m_setup.plan));
    m_progress({stage, done > 0 ? std::optional(done) : std::nullopt});
}

Event SanitizedRun::launch(std::size_t step) {
    Builds& builds = m_builds.at(m_setup.plan.steps[step].spec.subject());
    const SanitizedLaunch launch{m_setup, step, builds.source};
    m_execution.finishQueues();
    if (!m_isVerdictPass)
        return builds.checking.launch(launch, m_execution).event;

    Passes& passes = m_passes.at(launch.step().authored);
    std::optional<LaunchTracer::Traced> traced;
    if (needsTrace(launch)) {
        ++m_coverage.launches;
        m_coverage.groups += launch.grid().groupCount();
        traced = trace(launch, builds, passes);
    }
    announce(stepsStage(m_setup.plan), step);
    const CheckedLaunch checked = builds.checking.launch(launch, m_execution);
    m_coverage.itemsChecked += launch.itemCount();
    m_coverage.timeWithChecksNs += checked.durationNs;
    for (const SiteFinding& finding : checked.findings) {
        const Site& site = launch.kernel.sites[finding.lowest.site];
        if (finding.lowest.findingClass == device_layout::FindingClass::LostPointer)
            m_findings.addUnchecked(site.file, site.line,
                                    "accesses through this pointer, which points into no known buffer or variable",
                                    finding.items);
        else
            m_findings.add(wordFinding(launch, finding));
    }
    if (traced && !checked.spoilsTrace() && !traced->outcome.spoilsTrace()) {
        announce("looking for races in " + launch.kernel.name, step);
        judgeTrace(launch, *traced);
    }
    return checked.event;
}

/// A launch that cannot be traced is still checked. Nothing is returned for it, nor for a pass that is left out.
std::optional<LaunchTracer::Traced> SanitizedRun::trace(const SanitizedLaunch& launch, Builds& builds, Passes& passes) {
    if (passes.traced && !std::ranges::binary_search(*passes.traced, launch.at().pass))
        return std::nullopt;
    try {
        if (!builds.tracing)
            builds.tracing.emplace(m_builder, builds.source, m_options, CheckedKernel::Mode::ChecksAndTrace,
                                   m_progress);
        announce("tracing the kernel " + launch.kernel.name, launch.index);
        LaunchTracer tracer(launch, *builds.tracing, m_execution);
        if (!passes.traced)
            passes.traced = passesToTrace(passes.total, tracer.wholeCost());
        return tracer.recordWithin(std::min(eventsPerLaunch, eventsPerLoop / passes.traced->size()));
    } catch (const Failure& failure) {
        if (failure.diagnostic.code != Code::NoSanitizer)
            throw;
        passes.traced.emplace();
        Diagnostic warning = failure.diagnostic;
        warning.severity = Severity::Warning;
        warning.message = "races and local memory were not checked: " + warning.message;
        if (std::ranges::count(m_traceWarnings, warning) == 0)
            m_traceWarnings.push_back(warning);
        return std::nullopt;
    }
}

void SanitizedRun::judgeTrace(const SanitizedLaunch& launch, const LaunchTracer::Traced& traced) {
    const Trace& trace = traced.trace;
    ++m_coverage.launchesTraced;
    m_coverage.groupsTraced += trace.groups.size();
    m_coverage.cutTraces += trace.cutItems();
    const RaceFindings found = findRaces(trace);
    for (const Race& race : found.races)
        m_findings.add(wordFinding(launch, race));
    for (const auto& [index, count] : found.unjudged)
        m_findings.addUnchecked(trace.sites[index].file, trace.sites[index].line,
                                "whether fences and atomics order this access, which would otherwise race", count);
    const bool mayLackWrites =
        traced.outcome.has(device_layout::FindingClass::LostPointer) || mayWriteUntraced(launch.kernel);
    for (const UnwrittenRead& read : findUnwrittenReads(trace)) {
        const Site& site = trace.sites[read.first.site];
        if (mayLackWrites)
            m_findings.addUnchecked(site.file, site.line,
                                    formatted("whether {} was written before this read, since only an unchecked place "
                                              "can have written it",
                                              launch.kernel.objects[read.first.object].name),
                                    read.count);
        else
            m_findings.add(wordFinding(launch, read));
    }
}

std::vector<Diagnostic> SanitizedRun::finishVerdictPass(Report& report) {
    m_isVerdictPass = false;
    m_coverage.unchecked = m_findings.unchecked();
    report.coverage = m_coverage;
    for (Command& command : report.commands) {
        if (command.kind != CommandKind::Launch)
            continue;
        command.queuedNs = command.submitNs = command.startNs = command.endNs = std::nullopt;
        command.wallNs = command.wallEndNs = command.busyNs = std::nullopt;
        command.callStartNs = command.callEndNs;
    }
    std::vector<Diagnostic> diagnostics = m_findings.diagnostics();
    diagnostics.insert(diagnostics.end(), m_traceWarnings.begin(), m_traceWarnings.end());
    return diagnostics;
}

void makeRacingStepsErrors(std::vector<Diagnostic>& diagnostics) {
    for (Diagnostic& diagnostic : diagnostics)
        if (diagnostic.code == Code::UnorderedSteps)
            diagnostic.severity = Severity::Error;
}

} // namespace clwb
