#pragma once

#include "core/engine/execution.h"
#include "core/host/comparison.h"
#include "core/plan/poison.h"

namespace clwb {

/// One check's values, and what came of comparing them.
struct Judged {
    Comparison comparison;
    Result result;

    /// Counts these values as mismatches, in the comparison and in the result.
    void reject(const std::vector<Comparison::Doubt>& unexplained);
};

/// What one pass over the steps read back, compared with the expected values.
struct Judgement {
    Readings readings;
    std::vector<Judged> checks; ///< for each of Setup::checks

    std::uint64_t mismatches() const;
};

/// `trial` tells what the unfilled buffers started with, if that was not the usual poison.
Judgement judge(const Setup& setup, const HostData& data, Readings readings, const ProgressSink& progress,
                std::optional<TrialPoison> trial = std::nullopt);

/// The part of the readings that a check is about.
ArrayView deviceValuesOf(const Check& check, const Plan& plan, const Readings& readings);

} // namespace clwb
