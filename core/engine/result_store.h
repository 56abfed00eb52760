#pragma once

#include "core/engine/execution.h"
#include "core/host/comparison.h"
#include "core/report/overview.h"

namespace clwb {

/// A run's values, kept after it so that they can be paged through. `result` is an index into Report::results, and
/// another throws std::out_of_range.
class ResultStore {
public:
    ResultStore() = default;
    /// Compares the readings with their expectations and with the `earlier` run's values, and adds the results and
    /// their diagnostics to `report`.
    ResultStore(const Setup& setup, const HostData& data, const Readings& readings,
                const std::map<std::string, HostArray>& earlier, Report& report, const ProgressSink& progress);

    Page page(std::size_t result, std::uint64_t first, std::uint64_t count) const;
    std::optional<std::uint64_t> findMismatch(std::size_t result, std::uint64_t from, bool forward) const;
    Overview overview(const OverviewRequest& request) const;
    /// The device's scalars, packed, cut at the result's end.
    std::string bytes(std::size_t result, std::uint64_t first, std::uint64_t count) const;

    /// Copies of the results by name, as far as they are small enough to keep during the next run.
    std::map<std::string, HostArray> keepsakes() const;

private:
    struct Entry {
        std::string name;
        Comparison comparison;
        std::vector<ArrayView> inputs;
        HostArray earlier; ///< flat scalars
    };

    std::vector<HostArray> m_arrays; ///< what the entries point into
    std::vector<Entry> m_entries;
};

} // namespace clwb
