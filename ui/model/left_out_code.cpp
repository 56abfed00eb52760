#include "ui/model/left_out_code.h"

#include "core/client/client.h"
#include "core/studies/instrumenting.h"
#include "ui/model/build_checker.h"
#include "ui/model/devices.h"
#include "ui/model/job_source.h"
#include "ui/model/runner_thread.h"

namespace clwb::ui {

LeftOutCode::LeftOutCode(Devices& devices, JobSource& jobs, BuildChecker& checker)
    : m_devices(devices), m_jobs(jobs), m_checker(checker), m_thread(std::make_unique<RunnerThread>(nullptr)) {
    connect(&checker, &BuildChecker::checked, this, qOverload<>(&LeftOutCode::examine));
    // An answer that came after an edit would name the wrong lines.
    connect(&jobs, &JobSource::inputsMayHaveChanged, this, [this] {
        m_program.reset();
        m_devices.runner().forget(RunnerThread::Lane::Macros);
        m_thread->stop(RunnerThread::Lane::Check);
        m_thread->forget(RunnerThread::Lane::Check);
    });
}

LeftOutCode::~LeftOutCode() = default;

bool LeftOutCode::isLeftOut(const std::string& file, int line) const {
    return std::ranges::any_of(m_ranges, [&](const LeftOutLines& range) {
        return range.file == file && range.first <= line && line <= range.last;
    });
}

void LeftOutCode::examine() {
    if (m_program || m_checker.isChecking() || !m_checker.build())
        return;
    try {
        examine(m_jobs.withoutData());
    } catch (const Failure&) {
        take({}); // Problems has the cause
    }
}

void LeftOutCode::examine(const Job& job) {
    m_program = {job.sources,
                 Scope::of(job.experiment.params, job.experiment.defines, m_devices.alignmentBytes()).macros};
    if (!hasConditions(job.sources))
        return take({});
    const JobInputs inputs = m_jobs.inputs();
    const Inquiry inquiry{macroQuestionsOf(ProgramText(job.sources, m_program->defines)), inputs.host, inputs.device,
                          job.sources.options};
    if (inquiry.questions.empty()) {
        m_answered = inquiry;
        m_answers.clear();
    }
    if (inquiry == m_answered)
        return preprocess();
    m_devices.runner().submit(
        RunnerThread::Lane::Macros,
        [job, questions = inquiry.questions](Client& client, CallOptions options) {
            options.timeout = std::chrono::seconds(60);
            return std::optional(askQueueForMacros(client, job, questions, 0, options));
        },
        [this, inquiry](const std::optional<DeviceMacros>& answers) {
            if (!answers)
                return take({});
            m_answered = inquiry;
            m_answers = *answers;
            preprocess();
        });
}

void LeftOutCode::preprocess() {
    m_thread->submit(
        RunnerThread::Lane::Check,
        [program = *m_program, macros = m_answers](Client&, const CallOptions& options) {
            return findLeftOutLines(Clang(options.stop), program.sources, program.defines, macros);
        },
        [this](std::vector<LeftOutLines> ranges) { take(std::move(ranges)); });
}

void LeftOutCode::take(std::vector<LeftOutLines> ranges) {
    m_ranges = std::move(ranges);
    emit changed();
}

} // namespace clwb::ui
