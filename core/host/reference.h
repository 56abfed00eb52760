#pragma once

#include "core/host/value_source.h"
#include "core/plan/reference_text.h"
#include "core/plan/schedule.h"

namespace clwb {

/// A user's C function that computes what is expected of the buffers. Making one compiles it, and runs none of it.
class Reference {
public:
    /// Throws a Failure, or a CompileError whose messages lie in the user's files.
    Reference(const Sources& sources, const Plan& plan);

    const ReferenceText& text() const { return m_text; }

    /// What it left in one buffer or field.
    struct Output {
        ValueSource values;
        /// Whether a value that equals the poison is poison that it left, and no result that happens to equal it.
        std::function<bool(std::uint64_t)> leftAlone;
        bool dependsOnPoison = false; ///< the reference computed it from a buffer that has no fill
    };

    struct Outputs {
        std::map<std::size_t, Output> buffers;
        std::int64_t durationNs = 0;
        bool changedAnything = false;
    };

    /// Equal for calls that leave the same outputs, given a key for each root's initial values.
    std::string key(const Plan& plan, const Schedule& schedule, const std::vector<std::string>& fillKeys) const;
    /// Runs it on copies of the arrays that it may write. `initial` has each root's values. Throws a Failure.
    Outputs run(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& initial) const;

private:
    std::vector<HostArray> copiesFor(const Plan& plan, const std::vector<HostArray>& initial, bool invertsPoison) const;
    /// Returns the nanoseconds that the function itself took.
    std::int64_t call(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& arrays) const;

    ReferenceText m_text;
    std::filesystem::path m_library;
};

} // namespace clwb
