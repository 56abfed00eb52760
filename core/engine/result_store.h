#pragma once

#include "core/engine/judging.h"
#include "core/report/overview.h"

namespace clwb {

/// A run's values, kept after it so that they can be paged through. `result` is an index into Report::arrays(), and
/// another throws std::out_of_range.
class ResultStore {
public:
    ResultStore() = default;
    /// Keeps the values, compares them with the `earlier` run's, and adds the results and inputs to `report`.
    ResultStore(const Setup& setup, const HostData& data, const Judgement& judgement,
                const std::map<std::string, HostArray>& earlier, Report& report);

    Page page(std::size_t result, std::uint64_t first, std::uint64_t count) const;
    std::optional<std::uint64_t> findMismatch(std::size_t result, std::uint64_t from, bool forward) const;
    Overview overview(const OverviewRequest& request) const;
    /// The device's scalars, packed, cut at the result's end.
    std::string bytes(std::size_t result, std::uint64_t first, std::uint64_t count) const;

    /// Copies of the results by name, as far as they are small enough to keep during the next run.
    std::map<std::string, HostArray> copiesToKeep() const;

private:
    struct Entry {
        std::string name;
        Comparison comparison;
        std::vector<ArrayView> inputs;
        HostArray earlier; ///< flat scalars
    };

    std::vector<HostArray> m_arrays; ///< what the entries point into
    std::vector<Entry> m_entries;
    std::size_t m_results = 0; ///< the entries after these are inputs
};

} // namespace clwb
