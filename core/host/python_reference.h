#pragma once

#include "core/host/python_process.h"
#include "core/host/reference_call.h"

namespace clwb {

/// A reference in Python. What it takes and what it returns are known only once it has run.
class PythonReference {
public:
    /// Has the file parsed, which runs none of it. If a module or a file that an earlier call read has changed, it
    /// starts a new interpreter, and key() changes. Throws a Failure.
    PythonReference(SourceFile file, PythonProcess& python);

    /// `latest` is from the latest call of any reference. It matters only if that was a call of this one.
    std::string key(const Plan& plan, const Schedule& schedule, const std::vector<std::string>& fillKeys,
                    const ReferenceText& latest) const;
    /// Runs the file afresh, and calls its function on copies of the arrays. Throws a Failure.
    ReferenceCall call(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& initial,
                       bool invertsPoison) const;

private:
    class Caller;

    [[noreturn]] void fail(int line, const std::string& message, int column = 0, const std::string& detail = {}) const;
    /// Throws a Failure if the reply is a fault of the reference.
    Json ask(const Json& request, const std::vector<ArrayView>& arrays = {}) const;
    Json askAboutFile(const char* action) const;

    SourceFile m_file;
    PythonProcess* m_python;
};

} // namespace clwb
