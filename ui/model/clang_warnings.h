#pragma once

#include "core/model/job.h"

#include <QObject>

#include <memory>

namespace clwb::ui {

class RunnerThread;

/// Clang's warnings of uninitialised variables in the program, which most drivers do not give. Clang runs in the
/// background, apart from the runner. Without Clang there are no warnings.
class ClangWarnings : public QObject {
    Q_OBJECT

public:
    ClangWarnings();
    ~ClangWarnings() override;

    /// Looks at the job's program, unless it is the one that was given last. warnings() stays until the answer comes.
    /// Throws a Failure for a define that is not valid.
    void examine(const Job& job, std::uint64_t alignmentBytes);
    /// Drops the warnings, and an answer that is still to come. It does not emit changed().
    void clear();

    const std::vector<Diagnostic>& warnings() const { return m_warnings; }

signals:
    void changed();

private:
    void abandonRequest();

    std::optional<std::pair<Sources, Named<std::string>>> m_program;
    std::vector<Diagnostic> m_warnings;
    std::unique_ptr<RunnerThread> m_thread;
};

} // namespace clwb::ui
