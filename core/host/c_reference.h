#pragma once

#include "core/host/reference_call.h"

namespace clwb {

/// A reference in C, which runs in this process. Making one compiles it, and runs none of it.
class CReference {
public:
    /// Throws a Failure, or a CompileError whose messages lie in the user's files.
    CReference(const Sources& sources, const Plan& plan);

    const ReferenceText& text() const { return m_text; }
    std::string key(const Plan& plan, const Schedule& schedule, const std::vector<std::string>& fillKeys) const;
    /// Runs it on copies of the arrays that it may write. Throws a Failure.
    ReferenceCall call(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& initial,
                       bool invertsPoison) const;

private:
    std::vector<HostArray> copiesFor(const Plan& plan, const std::vector<HostArray>& initial, bool invertsPoison) const;
    /// Returns the nanoseconds that the function itself took.
    std::int64_t callOn(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& arrays) const;

    ReferenceText m_text;
    std::filesystem::path m_library;
};

} // namespace clwb
