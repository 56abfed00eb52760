#include "core/capture/layer_environment.h"

#include "core/base/format.h"
#include "core/capture_log/log.h"
#include "core/platform/files.h"
#include "core/platform/symbol_origin.h"
#include "core/queries/driver_search.h"
#include "core/report/diagnostic.h"

#include <cstdlib>

namespace clwb::capturing {
namespace {

namespace fs = std::filesystem;

constexpr const char* layerFileName = "libclwb-capture.so";
constexpr const char* layersVariable = "OPENCL_LAYERS";

/// No call tells this on every loader, but one that has layers holds the name of their variable.
bool loaderHasLayers(const fs::path& loader) {
    try {
        return readFile(loader).find(layersVariable) != std::string::npos;
    } catch (const std::runtime_error&) {
        return false;
    }
}

/// Empty if the system has none.
fs::path systemLoaderWithLayers() {
    for (const char* folder : {"/usr/lib/" CLWB_LIBRARY_ARCHITECTURE, "/usr/lib64", "/usr/lib", "/usr/local/lib"})
        if (const fs::path loader = fs::path(folder) / "libOpenCL.so.1"; loaderHasLayers(loader))
            return loader;
    return {};
}

std::string withFirstEntry(const char* variable, const std::string& entry) {
    const char* others = std::getenv(variable);
    return others && *others ? entry + ":" + others : entry;
}

/// The application must still see the same drivers in the same order, since it may take "platform 0".
void replaceLoader(Environment& environment, const fs::path& loader, const fs::path& scratchFolder) {
    const fs::path links = scratchFolder / "loader", vendors = scratchFolder / "vendors";
    fs::create_directory(links);
    for (const char* name : {"libOpenCL.so.1", "libOpenCL.so"})
        fs::create_symlink(loader, links / name);
    environment["LD_LIBRARY_PATH"] = withFirstEntry("LD_LIBRARY_PATH", links);
    environment["OCL_ICD_PLATFORM_SORT"] = "none";
    if (std::getenv("OCL_ICD_FILENAMES")) { // which ocl-icd does not read
        fs::create_directory(vendors);
        writeVendorsFolder(vendors, findDrivers().listed);
        environment["OCL_ICD_VENDORS"] = vendors.string() + "/";
    }
}

} // namespace

fs::path findLayer() {
    const fs::path folder = ownExecutable().parent_path();
    for (const fs::path& place : {folder, folder / CLWB_LAYER_FOLDER_FROM_BIN})
        if (const fs::path layer = (place / layerFileName).lexically_normal(); fs::exists(layer))
            return layer;
    refuse(Code::Usage, {},
           formatted("capturing needs {}, which is not in {}: copy it there from the tarball, or install the package",
                     layerFileName, folder.string()));
}

Environment environmentForCapture(const fs::path& layer, const fs::path& logFolder) {
    // A program that comes from one of these two caches is a binary, without its source.
    Environment environment{{layersVariable, withFirstEntry(layersVariable, layer)},
                            {logVariable, fs::absolute(logFolder)},
                            {"PYOPENCL_NO_CACHE", "1"},
                            {"OPENCV_OPENCL_CACHE_ENABLE", "0"}};
    // CUDA's loader has no layers, and comes first where its toolkit is installed. The application would get the same
    // loader as this program did.
    if (loaderHasLayers(libraryDefining("clGetPlatformIDs")))
        return environment;
    if (const fs::path loader = systemLoaderWithLayers(); !loader.empty())
        replaceLoader(environment, loader, fs::absolute(logFolder));
    return environment;
}

std::string whyLayerWasNotLoaded() {
    const std::string start = "the capture layer was never loaded, so nothing was recorded. ";
    if (!loaderHasLayers(libraryDefining("clGetPlatformIDs")) && systemLoaderWithLayers().empty())
        return start + "This machine's OpenCL loader has no layers: install ocl-icd 2.3 or later (ocl-icd-libopencl1 "
                       "on Debian and Ubuntu)";
    return start +
           "Either the program did not use OpenCL or found no driver; or it brings an OpenCL loader without layers, "
           "which "
           "LD_PRELOAD with the system's libOpenCL.so.1 replaces; or a script, sudo or a container dropped " +
           layersVariable + " and " + logVariable + ", in which case run clwb capture inside that";
}

} // namespace clwb::capturing
