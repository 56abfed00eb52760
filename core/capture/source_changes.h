#pragma once

#include "core/model/sources.h"

namespace clwb::capturing {

/// Whether an experiment's folder has the sources as they were captured.
bool hasCapturedSources(const std::filesystem::path& experimentFolder);

/// A unified diff from the captured sources and headers to those that `readNow` gives, or empty if they are the same.
/// Throws std::runtime_error.
std::string changesSinceCapture(const std::filesystem::path& experimentFolder, const FileReader& readNow);

} // namespace clwb::capturing
