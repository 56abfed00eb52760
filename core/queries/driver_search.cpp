#include "core/queries/driver_search.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/symbol_origin.h"

#include <algorithm>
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

void addIcdFilesIn(const fs::path& folder, FoundDrivers& drivers) {
    std::error_code error;
    std::set<fs::path> files;
    for (const auto& entry : fs::directory_iterator(folder, error))
        if (entry.path().extension() == ".icd")
            files.insert(entry.path());
    std::ranges::transform(files, std::back_inserter(drivers.listed), readIcdFile);
}

} // namespace

FoundDrivers findDrivers() {
    FoundDrivers drivers;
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

void writeVendorsFolder(const fs::path& folder, const std::vector<ListedDriver>& listed) {
    // ocl-icd would show a library that is listed twice as two platforms. Without a folder, libfoo.so.2 may be any
    // listed version of it.
    std::set<fs::path> paths, names;
    const auto isRepeated = [&](const fs::path& library) {
        std::error_code ignored;
        const std::string name = library.filename();
        const bool isNewName = names.insert(name.substr(0, name.find(".so"))).second;
        return library.has_parent_path() ? !paths.insert(fs::weakly_canonical(library, ignored)).second : !isNewName;
    };
    std::vector<ListedDriver> drivers;
    for (const ListedDriver& driver : listed)
        if (driver.problem.empty() && !isRepeated(driver.library))
            drivers.push_back(driver);
    for (std::size_t i = 0; i < drivers.size(); ++i)
        writeScratchFile(folder / formatted("{:03}.icd", i), "");
    // ocl-icd takes the files in the order that the folder gives them.
    const std::vector<fs::path> files(fs::directory_iterator(folder), {});
    for (std::size_t i = 0; i < drivers.size(); ++i)
        writeScratchFile(files.at(i), drivers[i].library + "\n");
}

} // namespace clwb
