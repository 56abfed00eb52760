#pragma once

#include "core/opencl/drivers.h"
#include "core/queries/answer.h"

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
    std::string library; ///< the library of the platform's driver
};

struct Machine {
    std::vector<Platform> platforms;
    std::vector<ListedDriver> drivers;
    std::string driverSearch;
    std::vector<Diagnostic> warnings; ///< about the drivers that were left out
};

/// Loads the drivers. Finding no platform, or a platform without devices, is not an error.
Machine findPlatforms(const LeftOutDrivers& leftOut, const ProgressSink& progress);

/// Asks every query of the tables. Image formats need a context on each device, which takes time.
DeviceListing describe(const Machine& machine, bool withImageFormats, const ProgressSink& progress);

Abilities abilitiesOf(const Device& device);

/// Throws a `no_device` Failure if no kernel can be built and run on the device.
void requireUsable(const Device& device);

} // namespace clwb
