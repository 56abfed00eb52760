#pragma once

#include "core/engine/builder.h"
#include "core/engine/execution.h"
#include "core/engine/output_capture.h"
#include "core/model/job.h"

namespace clwb {

/// Makes Oclgrind the only driver that this process will load, with its checks on, and fits the job to it. Call it
/// before any driver is loaded. Throws a Failure that says how to install Oclgrind.
void useOclgrind(Job& job);

/// Collects what Oclgrind writes to standard error while this lives. Ask it one question only.
class OclgrindLog {
public:
    OclgrindLog();

    /// Oclgrind tells only there why it cannot take a kernel, and returns an unrelated code. This throws a Failure
    /// with the real reason, if the log has one.
    void throwIfItGaveUp();
    /// The findings in the user's terms: files and lines, buffers and elements, work-items. It adds warnings about
    /// what Oclgrind could not see. Throws a Failure if Oclgrind gave up, or took what a real device refuses.
    std::vector<Diagnostic> findings(const Setup& setup, const Execution& execution, const ProgramText& text,
                                     Report& report);

private:
    OutputCapture m_capture;
};

} // namespace clwb
