#include "core/server/pocl_cache.h"

#include "core/base/format.h"
#include "core/data/compiled_files.h"
#include "core/platform/files.h"
#include "core/platform/own_process.h"

#include <chrono>
#include <cstdlib>

namespace clwb {
namespace fs = std::filesystem;
namespace {

/// Where PoCL looks, in its order.
fs::path folderOfPocl() {
    if (const char* chosen = std::getenv("POCL_CACHE_DIR"))
        return chosen;
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache)
        return fs::path(cache) / "pocl/kcache";
    const char* home = std::getenv("HOME");
    return home ? fs::path(home) / ".cache/pocl/kcache" : fs::path("/tmp/pocl/kcache");
}

} // namespace

std::optional<fs::path> givePoclItsCache() {
    constexpr std::size_t programsKept = 1000;
    constexpr std::chrono::hours pruneInterval{1};
    if (std::getenv("POCL_CACHE_DIR"))
        return std::nullopt;
    try {
        const fs::path folder = cacheFolder("pocl"), stamp = folder.parent_path() / "pocl-pruned";
        setEnvironmentVariable("POCL_CACHE_DIR", folder);
        if (!fs::exists(stamp) || fs::file_time_type::clock::now() - fs::last_write_time(stamp) >= pruneInterval) {
            writeScratchFile(stamp, "\n");
            pruneFolder(folder, 2, programsKept);
        }
        return folder;
    } catch (const std::runtime_error&) {
        return std::nullopt; // PoCL tries its own folder, and poclCacheProblem() explains a failure
    }
}

void removeDamagedPoclFiles(const fs::path& folder) {
    std::error_code error, ignored;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        // PoCL writes a file under a temporary name and then moves it into place, and another runner may be writing
        // one.
        const fs::path& path = entry->path();
        const bool isLibrary = path.extension() == ".so" && path.stem() == path.parent_path().parent_path().filename();
        if ((isLibrary && !isWholeLibrary(path)) || (path.filename() == "program.bc" && !isWholeBitcode(path)))
            fs::remove(path, ignored);
    }
}

std::optional<std::string> poclCacheProblem() {
    const fs::path folder = folderOfPocl();
    try {
        std::error_code error;
        fs::create_directories(folder, error);
        if (error)
            throw std::runtime_error(error.message());
        const TemporaryFolder trial(folder);
        return std::nullopt;
    } catch (const std::runtime_error& error) {
        const char* chosen = std::getenv("POCL_CACHE_DIR");
        const bool isUsersChoice = chosen && !std::string_view(chosen).ends_with("/clworkbench/pocl");
        return formatted(
            "PoCL cannot work, because its cache '{}' cannot be written ({}): set {} to a folder where you "
            "may write",
            folder.string(), error.what(), isUsersChoice ? "POCL_CACHE_DIR" : "XDG_CACHE_HOME");
    }
}

} // namespace clwb
