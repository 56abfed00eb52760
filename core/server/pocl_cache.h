#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace clwb {

/// PoCL keeps every program that it ever built, and editing builds many, so it gets a folder of ours that is pruned.
/// Returns that folder, or nothing if the user has chosen another or ours cannot be made. Sets an environment variable.
std::optional<std::filesystem::path> givePoclItsCache();

/// Removes the programs and kernels that were cut short. PoCL crashes on such a file, and makes a missing one again.
void removeDamagedPoclFiles(const std::filesystem::path& folder);

/// A message with the cause and the cure, if PoCL cannot write to its cache. It then offers no device, or builds
/// nothing.
std::optional<std::string> poclCacheProblem();

} // namespace clwb
