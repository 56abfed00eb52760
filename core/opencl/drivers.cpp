#include "core/opencl/drivers.h"

#include "core/base/format.h"
#include "core/diagnostics/opencl_errors.h"
#include "core/platform/files.h"
#include "core/platform/own_process.h"
#include "core/platform/shared_library.h"

#include <CL/cl_icd.h>

#include <algorithm>

namespace clwb {
namespace {

namespace fs = std::filesystem;

SharedLibrary loadDriverLibrary(const std::string& library) {
    try {
        return SharedLibrary::loadForGood(library);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            formatted("it does not load ({}): reinstall the driver, or remove the file", error.what()));
    }
}

/// Finds clIcdGetPlatformIDsKHR in both of the ways that ocl-icd does. Null if the library lacks it.
clIcdGetPlatformIDsKHR_fn entryPointOf(const SharedLibrary& library) {
    constexpr const char* name = "clIcdGetPlatformIDsKHR";
    const auto lookUp = reinterpret_cast<void* (*)(const char*)>(library.symbol("clGetExtensionFunctionAddress").get());
    void* offered = lookUp ? lookUp(name) : nullptr;
    return reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(offered ? offered : library.symbol(name).get());
}

/// Makes the calls that an ICD loader makes as it starts. Throws std::runtime_error with the cause and what to do.
std::vector<cl_platform_id> platformsOf(const std::string& library) {
    const auto list = entryPointOf(loadDriverLibrary(library));
    if (!list)
        throw std::runtime_error("the library is no OpenCL driver (it lacks clIcdGetPlatformIDsKHR): remove the file");
    std::vector<cl_platform_id> platforms(64);
    cl_uint count = 0;
    if (const cl_int code = list(0, nullptr, &count); code != CL_SUCCESS || count == 0)
        throw std::runtime_error(
            formatted("it loads, but offers no platform ({}): check that its hardware and kernel module are there",
                      openClErrorName(code)));
    platforms.resize(std::min<std::size_t>(count, platforms.size()));
    list(static_cast<cl_uint>(platforms.size()), platforms.data(), nullptr);
    std::erase(platforms, nullptr);
    for (const cl_platform_id platform : platforms) {
        const cl_icd_dispatch& calls = **reinterpret_cast<cl_icd_dispatch**>(platform);
        std::size_t size = 0;
        if (!calls.clGetPlatformInfo || !calls.clGetDeviceIDs)
            continue;
        for (const cl_platform_info name : {CL_PLATFORM_EXTENSIONS, CL_PLATFORM_ICD_SUFFIX_KHR})
            calls.clGetPlatformInfo(platform, name, 0, nullptr, &size);
        for (const cl_device_type type :
             std::array<cl_device_type, 3>{CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_ALL})
            calls.clGetDeviceIDs(platform, type, 0, nullptr, &count);
    }
    return platforms;
}

/// Makes the ICD loader see only the drivers that have no problem.
void pointLoaderAt(const fs::path& folder, const std::vector<ListedDriver>& drivers) {
    writeVendorsFolder(folder, drivers);
    unsetEnvironmentVariable("OCL_ICD_FILENAMES");
    setEnvironmentVariable("OCL_ICD_VENDORS", folder.string() + "/");
}

} // namespace

void announceDriver(const std::string& library, const ProgressSink& progress) {
    progress({.stage = "listing the devices of " + library, .driver = library});
}

Drivers loadDrivers(const LeftOutDrivers& leftOut, const ProgressSink& progress) {
    Drivers drivers{findDrivers()};
    for (std::size_t i = 0; i < drivers.listed.size(); ++i) {
        ListedDriver& driver = drivers.listed[i];
        if (leftOut.contains(driver.library))
            driver.problem = formatted("it {} while being listed, so it is left out: update or remove it",
                                       leftOut.at(driver.library));
        if (!driver.problem.empty())
            continue;
        announceDriver(driver.library, progress);
        try {
            for (const cl_platform_id platform : platformsOf(driver.library))
                if (const auto [owner, isNew] = drivers.owners.emplace(platform, i); !isNew)
                    driver.problem = "it is the same driver as that of " + drivers.listed[owner->second].file;
        } catch (const std::runtime_error& error) {
            driver.problem = error.what();
        }
    }
    progress({"starting the ICD loader"});
    std::optional<TemporaryFolder> folder;
    try {
        std::error_code noTemporaryFolder;
        const fs::path temporary = fs::temp_directory_path(noTemporaryFolder);
        // An incomplete list would hide drivers, so the loader is given one only to keep it from a harmful driver.
        if (drivers.isComplete || !leftOut.empty())
            pointLoaderAt(folder.emplace(noTemporaryFolder ? cacheFolder("drivers") : temporary).path(),
                          drivers.listed);
    } catch (const std::runtime_error&) {
        // The loader then finds the drivers by itself, those that were left out too.
    }
    std::vector<cl::Platform> handles;
    if (const cl_int code = cl::Platform::get(&handles); code != CL_PLATFORM_NOT_FOUND_KHR)
        check(code, "clGetPlatformIDs");
    for (const cl::Platform& handle : handles)
        drivers.platforms.push_back(handle());
    return drivers;
}

} // namespace clwb
