#pragma once

#include "core/base/json.h"
#include "core/report/device.h"
#include "core/report/diagnostic.h"
#include "core/report/info.h"

namespace clwb {

/// A 2-D image format that kernels can read or write.
struct ListedFormat {
    std::string order;
    std::string channelType;
    bool read = false;
    bool write = false;
};

struct ListedDevice {
    DeviceSummary summary;
    Info info;
    std::vector<ListedFormat> imageFormats; ///< only in a full listing, since asking needs a context
};

struct ListedPlatform {
    std::string name;
    Info info;
    std::vector<ListedDevice> devices;
};

/// A driver that the ICD loader is told of, and what came of it.
struct ListedDriver {
    std::string file; ///< the .icd file, or the variable that names the library
    std::string library;
    std::vector<std::string> platforms;
    std::size_t devices = 0;
    std::string problem; ///< why it gives no device, and what to do
};

struct DeviceListing {
    std::vector<ListedPlatform> platforms;
    std::vector<ListedDriver> drivers;
    std::string driverSearch; ///< where .icd files were looked for
    std::vector<Diagnostic> diagnostics;

    std::vector<DeviceSummary> devices() const;
};

Json toJson(const DeviceListing& listing);
/// Throws a std::exception for other JSON.
void fromJson(const Json& json, DeviceListing& listing);
/// Reads an exported listing. Throws a Failure that names the cause.
DeviceListing parseListing(std::string_view fileBytes);

} // namespace clwb
