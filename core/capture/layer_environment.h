#pragma once

#include "core/platform/child_process.h"

namespace clwb::capturing {

/// The layer's library, which lies beside this program or is installed with it. Throws a Failure if it is missing.
std::filesystem::path findLayer();

/// The variables that make an application load the layer, write to this log, and build its programs from source.
/// Throws std::runtime_error.
Environment environmentForCapture(const std::filesystem::path& layer, const std::filesystem::path& logFolder);

/// What may have kept the layer from being loaded, and what to do about it.
std::string whyLayerWasNotLoaded();

} // namespace clwb::capturing
