#pragma once

#include "core/capture/listing.h"

#include <filesystem>

namespace clwb::capturing {

constexpr int captureFormat = 1;
inline constexpr const char* listingFileName = "capture.json";

/// JSON with one line for each launch, transfer and failed call.
std::string listingText(const Listing& listing);
/// Every index in the result is valid, and every experiment lies within the capture's folder. Throws a std::exception.
Listing parseCaptureListing(std::string_view text);

/// Reads the listing of a finished capture. Throws a Failure that names the file.
Listing loadListing(const std::filesystem::path& captureFolder);

} // namespace clwb::capturing
