#pragma once

#include "core/opencl/api.h"
#include "core/report/device_listing.h"

namespace clwb {

struct Device {
    cl::Device handle;
    cl_platform_id platform = nullptr;
    DeviceSummary summary;

    template <class T>
    T info(cl_device_info name) const {
        return infoOf<T>(handle, name);
    }
};

struct Platform {
    cl::Platform handle;
    std::string name;
    std::vector<Device> devices;
};

/// Loads the drivers. No platform, or one without devices, is an answer and not an error.
std::vector<Platform> findPlatforms();

/// Asks every query of the tables.
DeviceListing describePlatforms(const std::vector<Platform>& platforms);

} // namespace clwb
