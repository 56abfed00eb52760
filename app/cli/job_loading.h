#pragma once

#include "app/cli/shared_options.h"
#include "core/client/client.h"

#include <filesystem>
#include <set>

namespace clwb::cli {

/// A job and where it came from.
struct LoadedJob {
    Job job;
    std::optional<Report> failure; ///< set if the job could not be loaded
    std::vector<Diagnostic> notes;
    std::set<std::filesystem::path> files; ///< every file that was looked for, whether or not it exists
    std::filesystem::path folder;          ///< what the experiment's paths are relative to
};

bool isExperimentFile(const std::filesystem::path& file);

/// What a file is taken for when its extension is neither an experiment's nor a kernel's.
enum class OtherFiles { AreExperiments, AreKernels };

/// Reads an experiment, or builds a kernel file and proposes an experiment for it, and applies `options`. The loaded
/// job is `base` with that experiment and its files.
LoadedJob loadJob(Client& client, const std::string& file, const ExperimentOptions& options, Job base,
                  const CallOptions& calls, OtherFiles otherFiles = OtherFiles::AreExperiments);

/// Splits NAME=VALUE. Throws a `usage` Failure that names the option.
std::pair<std::string, std::string> splitSetting(const std::string& setting, const char* usage);

} // namespace clwb::cli
