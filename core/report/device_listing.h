#pragma once

#include "core/base/json.h"
#include "core/report/device.h"
#include "core/report/diagnostic.h"

#include <variant>

namespace clwb {

using InfoValue = std::variant<bool, std::uint64_t, std::string, std::vector<std::uint64_t>>;

/// A driver's answer to one query.
struct InfoEntry {
    std::string key; ///< "CL_DEVICE_NAME"
    InfoValue value;
};

struct ListedDevice {
    DeviceSummary summary;
    std::vector<InfoEntry> info;
};

struct ListedPlatform {
    std::string name;
    std::vector<InfoEntry> info;
    std::vector<ListedDevice> devices;
};

struct DeviceListing {
    std::vector<ListedPlatform> platforms;
    std::vector<Diagnostic> diagnostics;

    std::vector<DeviceSummary> devices() const;
};

Json toJson(const DeviceListing& listing);
/// Throws a std::exception for other JSON.
DeviceListing listingFromJson(const Json& json);

} // namespace clwb
