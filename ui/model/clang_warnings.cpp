#include "ui/model/clang_warnings.h"

#include "core/expr/evaluator.h"
#include "core/instrument/parser.h"
#include "ui/model/runner_thread.h"

namespace clwb::ui {

ClangWarnings::ClangWarnings() : m_thread(std::make_unique<RunnerThread>(nullptr)) {}

ClangWarnings::~ClangWarnings() = default;

void ClangWarnings::examine(const Job& job, std::uint64_t alignmentBytes) {
    std::pair program(job.sources, Scope::of(job.experiment.params, job.experiment.defines, alignmentBytes).macros);
    if (m_program == program)
        return;
    abandonRequest();
    m_program = program;
    m_thread->submit(
        RunnerThread::Lane::Check,
        [program = std::move(program)](Client&, const CallOptions& options) {
            try {
                return findUninitializedReads(Clang(options.stop), ProgramText(program.first, program.second));
            } catch (const Failure&) {
                return std::vector<Diagnostic>();
            }
        },
        [this](std::vector<Diagnostic> found) {
            if (found == m_warnings)
                return;
            m_warnings = std::move(found);
            emit changed();
        });
}

void ClangWarnings::clear() {
    abandonRequest();
    m_program.reset();
    m_warnings.clear();
}

void ClangWarnings::abandonRequest() {
    m_thread->stop(RunnerThread::Lane::Check);
    m_thread->forget(RunnerThread::Lane::Check);
}

} // namespace clwb::ui
