#pragma once

#include "app/cli/invocation.h"

#include <filesystem>
#include <set>

namespace clwb::cli {

/// A job and where it came from.
struct LoadedJob {
    Job job;
    std::optional<Report> failure; ///< why there is none
    std::vector<Diagnostic> notes;
    std::set<std::filesystem::path> files; ///< every one that was looked for, found or not
};

/// The kernel file alone, for `clwb build`. Throws a Failure.
Job buildJob(const Invocation& invocation);

/// Reads an experiment, or builds a kernel file and proposes one, and applies the settings.
LoadedJob loadJob(Client& client, const Invocation& invocation, const std::string& file, const CallOptions& options);

/// Splits NAME=VALUE. Throws a `usage` Failure that names the option.
std::pair<std::string, std::string> splitSetting(const std::string& setting, const char* usage);

} // namespace clwb::cli
