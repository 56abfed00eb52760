#pragma once

#include "core/studies/tuning.h"

#include <filesystem>

namespace clwb {

/// Whether the name ends as a header's or as JSON's does.
bool isBestValuesFile(const std::filesystem::path& file);

/// The file's text with the best point of this sweep's device. What it says of other devices stays. There must be a
/// best point. Throws std::runtime_error if the file is there and cannot be read, or is JSON of another kind.
std::string withBestValues(const std::filesystem::path& file, const Tuning& tuning);

} // namespace clwb
