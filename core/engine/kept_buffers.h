#pragma once

#include "core/engine/fingerprints.h"
#include "core/engine/judging.h"

namespace clwb {

/// What lets a run use the previous run's buffers where they are, on the device. It holds a copy of the initial values
/// of each root that the steps may change, a fingerprint of every other root, and the latest results that passed.
class KeptBuffers {
public:
    /// Whether the buffers are large enough to gain from being kept, and of the kinds and few enough to allow it.
    static bool suits(const Setup& setup);
    /// Equal for runs that start from the same values in the same kind of memory, and judge equal results alike.
    /// `reference` is what is known of the reference, if there is one.
    static std::string keyOf(const Setup& setup, const std::vector<DataFile>& files, const ReferenceText& reference);

    /// Call it once the buffers have their initial values, before any step. All three must outlive this object, though
    /// `setup` may be replaced by one with the same key. Throws a Failure if the device lacks the memory or the kernel.
    KeptBuffers(const Setup& setup, const HostData& data, const Execution& execution, Builder& builder,
                const ProgressSink& progress);

    /// The memory that this object and the buffers take on the device.
    std::uint64_t deviceBytes() const;

    /// Gives every buffer its initial values, guard and poison again. Returns the names of those that needed no upload.
    std::vector<std::string> restoreAll();
    /// Does so for one root, if a copy of it is kept.
    bool restore(std::size_t root) const;

    /// Call it after the steps. It returns the judgement of an earlier run if that passed, and left the same bits.
    const Judgement* recognizeResults();
    /// Tells that the results which recognizeResults() saw last have passed.
    void rememberResults(const Judgement& judgement);
    /// Whether the steps leave the bits that passed, whatever the unfilled buffers start with. It runs them once for
    /// each trial of findDependenceOnPoison(). False tells nothing.
    bool resultsIgnorePoison(Execution& execution, const ProgressSink& progress);

    std::vector<std::string> namesOfResults() const;

private:
    std::vector<std::uint64_t> fingerprintResults();

    const Setup& m_setup;
    const HostData& m_data;
    const Execution& m_execution;
    Fingerprints m_fingerprints;
    std::map<std::size_t, Memory> m_initialCopies;        ///< by root
    std::map<std::size_t, std::uint64_t> m_constantRoots; ///< their fingerprints
    std::vector<std::uint64_t> m_seen;                    ///< the fingerprints of the latest results
    std::optional<Judgement> m_passed;                    ///< of those results, if they passed
};

} // namespace clwb
