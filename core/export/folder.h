#pragma once

#include "core/model/job.h"
#include "core/plan/plan.h"
#include "core/plan/reference_text.h"
#include "core/plan/schedule.h"

#include <string>
#include <vector>

namespace clwb::exporting {

/// The files beside the exported program. They share one folder, so some get new names.
class Folder {
public:
    explicit Folder(const Job& job);

    const std::vector<std::string>& kernelFiles() const { return m_kernelFiles; }
    /// Adds these values as a .npy file, and gives its name. That is a copy of the user's file if the program can load
    /// it as it is. Throws a Failure if the file does not suit the buffer.
    std::string addData(const Plan& plan, const PlannedValues& values, const PlannedBuffer& target);
    /// Copies the reference, with a C file whose call_reference() takes pointers, int64_ts and doubles.
    void addReference(const ReferenceText& reference, const Plan& plan, const Schedule& schedule);
    void addCMakeLists();

    const std::vector<SourceFile>& files() const { return m_files; }

private:
    std::string add(const std::string& path, const std::string& text);
    std::string withHeaderNames(std::string text) const;

    const Job& m_job;
    std::vector<SourceFile> m_files;
    std::vector<std::string> m_headerNames;
    std::vector<std::string> m_kernelFiles;
};

/// The first launch's argument that passes a struct by value to a parameter of this name, if any.
const BoundArgument* structArgument(const Schedule& schedule, const std::string& name);

/// The types of call_reference()'s parameters.
std::vector<std::string> referenceParameters(const ReferenceText& reference, const Plan& plan,
                                             const Schedule& schedule);

} // namespace clwb::exporting
