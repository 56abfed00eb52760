#include "core/opencl/drivers.h"

#include "core/base/format.h"
#include "core/diagnostics/opencl_errors.h"
#include "core/platform/files.h"
#include "core/platform/own_process.h"
#include "core/platform/shared_library.h"
#include "core/platform/symbol_origin.h"

#include <CL/cl_icd.h>

#include <cstdlib>
#include <set>

namespace clwb {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

ListedDriver readIcdFile(const fs::path& file) {
    ListedDriver driver{.file = file};
    try {
        const std::string bytes = readFile(file);
        const auto lines = splitLines(withoutBom(bytes));
        driver.library = lines.empty() ? "" : trimmed(lines.front());
        if (driver.library.empty())
            driver.problem = "the file names no library: reinstall the driver";
    } catch (const std::runtime_error& error) {
        driver.problem = formatted("the file cannot be read ({})", error.what());
    }
    return driver;
}

/// The vendors folder that the ICD loader was built with: conda's, for one, is under its prefix. No call asks for it,
/// so it is looked for among the strings in the loader's file. Empty if it is not found.
std::string vendorsFolderOfLoader() {
    std::string bytes;
    try {
        bytes = readFile(libraryDefining("clGetPlatformIDs"));
    } catch (const std::runtime_error&) {
        return {};
    }
    constexpr std::string_view name = "/vendors";
    for (auto at = bytes.find(name); at != std::string::npos; at = bytes.find(name, at + 1)) {
        std::string text = bytes.c_str() + (bytes.rfind('\0', at) + 1);
        if (text.ends_with('/'))
            text.pop_back();
        if (text.starts_with('/') && text.ends_with(name))
            return text;
    }
    return {};
}

void addIcdFilesIn(const fs::path& folder, Drivers& drivers) {
    std::error_code error;
    std::set<fs::path> files;
    for (const auto& entry : fs::directory_iterator(folder, error))
        if (entry.path().extension() == ".icd")
            files.insert(entry.path());
    std::ranges::transform(files, std::back_inserter(drivers.listed), readIcdFile);
}

/// Looks where ocl-icd and the Khronos loader do.
Drivers findDrivers() {
    Drivers drivers;
    std::string libraries = variable("OCL_ICD_FILENAMES");
    std::ranges::replace(libraries, ':', '\n');
    for (const std::string_view library : splitLines(libraries))
        if (!library.empty())
            drivers.listed.push_back({"OCL_ICD_FILENAMES", std::string(library)});
    const std::string chosen = variable("OCL_ICD_VENDORS"), path = variable("OPENCL_VENDOR_PATH");
    const std::string own = path.empty() ? vendorsFolderOfLoader() : path, standard = "/etc/OpenCL/vendors";
    std::vector<std::string> folders{own.empty() ? standard : own};
    if (path.empty() && folders.front() != standard)
        folders.push_back(standard);
    drivers.search = chosen.empty() ? joined(folders, " or ") : chosen;
    std::error_code error;
    if (chosen.empty()) {
        drivers.isComplete = !own.empty();
        for (const std::string& folder : folders)
            addIcdFilesIn(folder, drivers);
    } else if (chosen.ends_with('/') || fs::is_directory(chosen, error)) {
        addIcdFilesIn(chosen, drivers);
    } else if (chosen.ends_with(".icd")) {
        const auto holder =
            std::ranges::find_if(folders, [&](const fs::path& folder) { return fs::exists(folder / chosen, error); });
        drivers.listed.push_back(readIcdFile(holder == folders.end() ? fs::path(chosen) : fs::path(*holder) / chosen));
    } else {
        drivers.listed.push_back({"OCL_ICD_VENDORS", chosen});
    }
    return drivers;
}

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

/// Makes the ICD loader see only the drivers that have no problem. A folder of .icd files is the only way to name
/// several libraries that both ocl-icd and the Khronos loader accept.
void pointLoaderAt(const fs::path& folder, const std::vector<ListedDriver>& drivers) {
    for (std::size_t i = 0; i < drivers.size(); ++i)
        if (drivers[i].problem.empty())
            writeScratchFile(folder / formatted("{:03}.icd", i), drivers[i].library + "\n");
    unsetEnvironmentVariable("OCL_ICD_FILENAMES");
    setEnvironmentVariable("OCL_ICD_VENDORS", folder.string() + "/");
}

} // namespace

void announceDriver(const std::string& library, const ProgressSink& progress) {
    progress({.stage = "listing the devices of " + library, .driver = library});
}

Drivers loadDrivers(const LeftOutDrivers& leftOut, const ProgressSink& progress) {
    Drivers drivers = findDrivers();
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
