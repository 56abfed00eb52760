#pragma once

#include "core/engine/input_cache.h"
#include "core/engine/received_files.h"
#include "core/host/value_source.h"
#include "core/model/job.h"
#include "core/report/progress.h"

namespace clwb {

/// The host's side of a run: the initial values that expectations see, and the arrays that steps may change.
class HostData {
public:
    /// Compiles every expression and computes the fills, but for those that `cache` holds. It leaves its own there, and
    /// nothing else. It completes `setup.checks` with what a Python reference returns. What a reference prints goes to
    /// `printed`, even if it then fails. Throws a Failure.
    HostData(Setup& setup, const Job& job, const ReceivedFiles& received, CCompiler& compiler, InputCache& cache,
             std::string& printed, const ProgressSink& progress);

    /// The names of the buffers whose fills came from the cache, and "the reference" if its outputs did.
    const std::vector<std::string>& reused() const { return m_reused; }

    /// Of data files that look transposed.
    const std::vector<Diagnostic>& warnings() const { return m_warnings; }

    /// With the guard, for a buffer that owns memory.
    const HostArray& initialArray(std::size_t root) const { return m_initial[root]; }
    const std::vector<HostArray>& initialArrays() const { return m_initial; }
    /// The initial values for Execution::rerun(), with `change` made to copies of these roots and fields.
    std::vector<HostArray> changedArrays(const std::vector<std::size_t>& parts,
                                         const std::function<void(std::size_t, const ArrayView&)>& change) const;
    const HostArray& hostArray(std::size_t root) const { return m_host[root]; }

    ArrayView initial(std::size_t buffer) const;
    ArrayView host(std::size_t buffer) const;

    /// The expected values of one of Setup::checks. Empty if nothing is expected.
    const ValueSource& expected(std::size_t check) const { return m_expected[check]; }
    /// What a check's expression gives for other initial values, which must outlive the source.
    ValueSource expectedFrom(const Check& check, const std::vector<HostArray>& initial) const;
    /// Empty without a reference. A buffer with an expectation of its own is not among them.
    const Reference::Outputs& referenceOutputs() const { return m_reference; }

    /// A host edit's new values. In its expression the edited buffer is `current`, and others are their host arrays.
    HostArray editedValues(const PlannedStep& edit, const ArrayView& current) const;

private:
    ArrayView regionOf(const std::vector<HostArray>& arrays, std::size_t buffer) const;

    ValueSource sourceOf(const PlannedValues& values, const PlannedBuffer& target, const std::vector<DataFile>& files,
                         const ReceivedFiles& received) const;
    void allocate(const std::vector<std::string>& keys, std::map<std::string, HostArray> kept);
    bool isReused(const PlannedBuffer& buffer) const;
    bool staysAsFilled(std::size_t root) const;
    void fill(const std::vector<ValueSource>& fills, const ProgressSink& progress);
    void findExpected(const std::vector<DataFile>& files, const ReceivedFiles& received);
    void warnOfFileShapes(const std::vector<DataFile>& files, const ReceivedFiles& received);
    void computeReference(const std::vector<std::string>& fillKeys, InputCache& cache, std::string& printed,
                          const ProgressSink& progress);
    void expectReferenceOutputs();
    void hideExpectedPoison(const ProgressSink& progress);

    const Setup& m_setup;
    Reference::Outputs m_reference;
    CCompiler& m_compiler;
    std::vector<std::string> m_reused;
    std::vector<Diagnostic> m_warnings;
    std::vector<HostArray> m_initial;
    std::vector<HostArray> m_host;
    std::vector<ValueSource> m_expected;
};

/// Reports the fraction of one stage.
FractionDone beginStage(const ProgressSink& progress, const std::string& stage);

} // namespace clwb
