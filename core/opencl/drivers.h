#pragma once

#include "core/opencl/api.h"
#include "core/queries/driver_search.h"
#include "core/report/progress.h"

#include <map>

namespace clwb {

/// For each library that must not be loaded, what it did: "crashed (Segmentation fault)".
using LeftOutDrivers = std::map<std::string, std::string>;

struct Drivers : FoundDrivers {
    std::map<cl_platform_id, std::size_t> owners; ///< indices into `listed`
    std::vector<cl_platform_id> platforms;        ///< as the ICD loader lists them
};

/// Loads each driver by itself, announcing it first, and only then starts the ICD loader. The loader would load them
/// all at once and report nothing, so that nobody could tell which one crashed, hung or failed to load. Call it once.
Drivers loadDrivers(const LeftOutDrivers& leftOut, const ProgressSink& progress);

/// Tells the client that this driver is about to be used, so that the client blames the driver for a crash or a hang.
void announceDriver(const std::string& library, const ProgressSink& progress);

} // namespace clwb
