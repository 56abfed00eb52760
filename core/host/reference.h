#pragma once

#include "core/host/c_reference.h"
#include "core/host/python_reference.h"

namespace clwb {

/// A user's function, in C or in Python, that computes what is expected of the buffers. Making one runs none of it.
class Reference {
public:
    /// `python` must outlive this object. Throws a Failure, or a CompileError whose messages lie in the user's files.
    Reference(const Sources& sources, const Plan& plan, PythonProcess& python);

    /// What is known of it before it runs. Of a Python reference that is nothing: see Outputs::text.
    const ReferenceText& text() const;
    bool isPython() const { return std::holds_alternative<PythonReference>(m_function); }

    /// What it left in one buffer or field.
    struct Output {
        ValueSource values;
        /// Whether a value that equals the poison is poison that it left, and no result that happens to equal it.
        std::function<bool(std::uint64_t)> leftAlone;
        bool dependsOnPoison = false; ///< the reference computed it from a buffer that has no fill
    };

    struct Outputs {
        ReferenceText text; ///< what it took and what it gave
        std::map<std::size_t, Output> buffers;
        std::int64_t durationNs = 0;
        bool changedAnything = false;
    };

    /// Equal for calls that leave the same outputs, given a key for each root's initial values. `latest` is from the
    /// outputs that might be used again.
    std::string key(const Plan& plan, const Schedule& schedule, const std::vector<std::string>& fillKeys,
                    const ReferenceText& latest) const;
    /// `initial` has each root's values, and stays as it is. What the function prints goes to standard output. Throws a
    /// Failure.
    Outputs run(const Plan& plan, const Schedule& schedule, const std::vector<HostArray>& initial) const;

private:
    using Function = std::variant<CReference, PythonReference>;

    Function m_function;
};

} // namespace clwb
