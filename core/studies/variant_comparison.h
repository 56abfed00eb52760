#pragma once

#include "core/studies/profiled_run.h"
#include "core/studies/table.h"

#include <array>

namespace clwb {

struct VariantJob {
    std::string name; ///< fits into a sentence: "TILE=16", "the current experiment"
    Job job;
};

/// What the driver says of a kernel's registers: "32 registers, 0 bytes spill stores". Empty if it does not tell.
std::string registersIn(const CompiledCode& code, const std::string& kernel);

struct ProfiledVariant {
    std::string name;
    ProfiledRun run;
    std::string registers; ///< from registersIn()

    /// A sentence for each of the profile's findings, or one that says why there are none.
    std::vector<std::string> findings() const;
};

/// Two variants of an experiment, each run, timed and profiled anew.
struct VariantComparison {
    std::array<ProfiledVariant, 2> variants;
    bool haveSameSources = false; ///< so that their lines can be compared one by one

    /// That of the first variant, unless only the second failed.
    Status status() const;
    /// A row for each thing that is compared, with its name and then a cell for each variant.
    Table table() const;
    /// "PAD=1: 1.32× ±0.05 faster than PAD=0."
    std::string summary() const;
    /// Says which rows are counts under a model. Empty if neither variant has a profile.
    std::string modelNote() const;
};

/// Every failure is in a variant's report. A stop leaves the second variant cancelled too.
VariantComparison compareVariants(Client& client, const std::array<VariantJob, 2>& jobs, const ProfileRequest& request,
                                  const CallOptions& options);

/// The first variant's keys, with the second's under "versus".
Json toJson(const VariantComparison& comparison);

} // namespace clwb
