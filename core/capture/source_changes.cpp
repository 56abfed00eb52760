#include "core/capture/source_changes.h"

#include "core/capture/file_names.h"
#include "core/platform/files.h"
#include "core/studies/text_diff.h"

namespace clwb::capturing {

namespace fs = std::filesystem;

bool hasCapturedSources(const fs::path& experimentFolder) {
    std::error_code ignored;
    return fs::is_directory(experimentFolder / originalsFolderName, ignored);
}

std::string changesSinceCapture(const fs::path& experimentFolder, const FileReader& readNow) {
    std::string diff;
    for (const fs::path& original :
         std::set<fs::path>(fs::directory_iterator(experimentFolder / originalsFolderName), {})) {
        const std::string name = original.filename();
        const std::string hunks = unifiedHunks(readFile(original), readNow(name).value_or(""));
        if (!hunks.empty())
            diff += "--- " + name + "\n+++ " + name + "\n" + hunks;
    }
    return diff;
}

} // namespace clwb::capturing
