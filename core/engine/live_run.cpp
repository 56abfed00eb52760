#include "core/engine/live_run.h"

#include "core/engine/output_capture.h"
#include "core/engine/trials.h"

namespace clwb {

LiveRun::LiveRun(Setup checked, const Job& job, const ReceivedFiles& files, CCompiler& compiler, InputCache& cache,
                 std::string& printed, const ProgressSink& progress)
    : setup(std::move(checked)), data(setup, job, files, compiler, cache, printed, progress), execution(setup, data),
      m_printed(printed) {}

bool LiveRun::takeOver(Setup& checked, const Job& job, Report& report) {
    if (!buffers || !KeptBuffers::suits(checked))
        return false;
    const ReferenceText& reference = data.referenceOutputs().text;
    const CheckPlan ownChecks = checked.checks;
    if (checked.reference && checked.reference->isPython()) {
        // Only a run tells which buffers such a reference checks, and the earlier run's answer is by their indices.
        if (checked.plan.bufferNames() != setup.plan.bufferNames() ||
            checked.plan.buffers.size() != setup.plan.buffers.size())
            return false;
        checked.checks = makeCheckPlan(checked.plan, checked.schedule, job.sources, &reference, job.experiment.guard);
    }
    if (KeptBuffers::keyOf(checked, job.data, reference) != m_key) {
        checked.checks = ownChecks;
        return false;
    }
    timer.reset();
    setup = std::move(checked);
    report.output = m_printed;
    for (std::size_t i = 0; i < setup.plan.buffers.size(); ++i)
        if (setup.plan.buffers[i].ownsMemory() && setup.plan.isFilled(i))
            report.reused.push_back(setup.plan.buffers[i].name);
    if (setup.reference)
        report.reused.emplace_back("the reference");
    return true;
}

void LiveRun::keepBuffers(const Job& job, Builder& builder, const ProgressSink& progress) {
    try {
        buffers.emplace(setup, data, execution, builder, progress);
    } catch (const Failure&) {
        return; // the run needs none of it
    }
    m_key = KeptBuffers::keyOf(setup, job.data, data.referenceOutputs().text);
    execution.restoreBy([this](std::size_t root) { return buffers->restore(root); });
}

Readings LiveRun::verdictPass(const Job& job, Builder& builder, Report& report, const ProgressSink& progress) {
    m_recognized = nullptr;
    const auto beforeSteps = [&] {
        if (buffers)
            report.notUploaded = buffers->restoreAll();
        else if (job.keepsBuffers && KeptBuffers::suits(setup))
            keepBuffers(job, builder, progress);
    };
    const auto afterSteps = [&]() -> const Readings* {
        m_recognized = buffers ? buffers->recognizeResults() : nullptr;
        if (m_recognized)
            report.notDownloaded = buffers->namesOfResults();
        return m_recognized ? &m_recognized->readings : nullptr;
    };
    return execution.verdictPass(report, progress, {beforeSteps, afterSteps});
}

Judgement LiveRun::judgeReadings(Readings readings, bool isSound, Report& report, const ProgressSink& progress) {
    Judgement judgement = m_recognized ? *m_recognized : judge(setup, data, std::move(readings), progress);
    if (!isSound)
        return judgement;
    const OutputCapture repeatedOutput;
    if (!m_recognized)
        rejectWhatRoundingCannotExplain(judgement, setup, data, execution, progress);
    if (buffers && judgement.mismatches() == 0) {
        buffers->rememberResults(judgement);
        if (execution.reruns() > 0 && !setup.checks.unfilledReads.empty())
            buffers->restoreAll(); // the search for rounding has nudged the inputs
        if (buffers->resultsIgnorePoison(execution, progress))
            return judgement;
    }
    if (const auto dependence = findDependenceOnPoison(judgement, setup, data, execution, progress))
        report.diagnostics.insert(report.diagnostics.begin(), *dependence);
    return judgement;
}

} // namespace clwb
