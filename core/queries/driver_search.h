#pragma once

#include "core/report/device_listing.h"

#include <filesystem>

namespace clwb {

struct FoundDrivers {
    std::vector<ListedDriver> listed;
    std::string search;
    bool isComplete = true; ///< false if the ICD loader may know of drivers that are not in `listed`
};

/// Looks where ocl-icd and the Khronos loader do. It loads no driver.
FoundDrivers findDrivers();

/// Fills an empty folder with an .icd file for each distinct driver that has no problem. That is the only way to name
/// several libraries that both loaders accept. Throws std::runtime_error.
void writeVendorsFolder(const std::filesystem::path& folder, const std::vector<ListedDriver>& listed);

} // namespace clwb
