#pragma once

#include "core/engine/execution.h"
#include "core/host/comparison.h"

namespace clwb {

/// A run's values, kept after it so that they can be paged through.
class ResultStore {
public:
    ResultStore() = default;
    /// Compares the readings with their expectations, and adds the results and their diagnostics to `report`.
    ResultStore(const Setup& setup, const HostData& data, const Readings& readings, Report& report,
                const ProgressSink& progress);

    // `result` is an index into Report::results. Both throw std::out_of_range for another.
    Page page(std::size_t result, std::uint64_t first, std::uint64_t count) const;
    std::optional<std::uint64_t> findMismatch(std::size_t result, std::uint64_t from, bool forward) const;

private:
    struct Entry {
        Comparison comparison;
        std::vector<ArrayView> inputs;
    };

    std::vector<HostArray> m_arrays; ///< what the entries point into
    std::vector<Entry> m_entries;
};

} // namespace clwb
