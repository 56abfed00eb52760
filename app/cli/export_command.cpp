#include "app/cli/export_command.h"

#include "app/cli/connection.h"
#include "app/cli/job_loading.h"
#include "app/cli/terminal.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/base/wording.h"
#include "core/export/export.h"
#include "core/platform/files.h"
#include "core/report/report_json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace clwb::cli {
namespace {

namespace fs = std::filesystem;

bool holdsSomethingElse(const fs::path& path, const std::string& text) {
    try {
        return fs::exists(fs::symlink_status(path)) && readFile(path, UINT64_MAX) != text;
    } catch (const std::runtime_error&) {
        return true;
    }
}

/// Writes no file at all if one of them would replace an input of the experiment or, without `force`, a different file.
void writeFolder(const fs::path& folder, std::vector<SourceFile> files, const std::set<fs::path>& inputs, bool force) {
    if (std::error_code error; !fs::create_directories(folder, error) && error)
        refuse(Code::FileError, {}, formatted("cannot make the folder '{}': {}", folder.string(), error.message()));
    std::erase_if(files, [&](const SourceFile& file) {
        std::error_code missing;
        return fs::exists(folder / file.name, missing) && !holdsSomethingElse(folder / file.name, file.text);
    });
    std::vector<std::string> conflicts;
    for (const SourceFile& file : files) {
        const auto isSameFile = [&](const fs::path& input) {
            std::error_code missing;
            return fs::equivalent(input, folder / file.name, missing);
        };
        if (std::ranges::any_of(inputs, isSameFile))
            refuse(Code::FileError, {},
                   formatted("exporting there would change the experiment's own {}: choose another folder",
                             inQuotes(file.name)));
        if (!force && holdsSomethingElse(folder / file.name, file.text))
            conflicts.push_back(inQuotes(file.name));
    }
    if (!conflicts.empty())
        refuse(Code::FileError, {},
               formatted("'{}' already has a different {}: choose another folder, or overwrite with --force",
                         folder.string(), joined(conflicts, " and ")));
    for (const SourceFile& file : files) {
        try {
            if (fs::is_symlink(folder / file.name)) // a link may lead out of the folder
                fs::remove(folder / file.name);
            writeFileAtomically(folder / file.name, file.text);
        } catch (const std::runtime_error& error) {
            refuse(Code::FileError, {},
                   formatted("cannot write '{}': {}", (folder / file.name).string(), error.what()));
        }
    }
}

} // namespace

int perform(const ExportOptions& options) {
    auto [client, calls] = connect(options.common, options.device.timeoutSeconds);
    const LoadedJob loaded =
        loadJob(client, options.file, options.experiment, {.device = options.device.selector}, calls);
    Report report = loaded.failure ? *loaded.failure : client.check(loaded.job, calls);
    if (report.status != Status::Built)
        return printReport(report, options.common.json);
    report.diagnostics.insert(report.diagnostics.begin(), loaded.notes.begin(), loaded.notes.end());
    const ExportLanguage language = *parseName<ExportLanguage>(options.language);
    const std::vector<SourceFile> files = exportProgram(loaded.job, report, language);
    writeFolder(options.outFolder, files, loaded.files, options.force);

    std::vector<std::string> names;
    for (const SourceFile& file : files)
        names.push_back(file.name);
    if (options.common.json) {
        Json json = toJson(report);
        json["files"] = names;
        print(jsonText(json));
        return 0;
    }
    for (const Diagnostic& diagnostic : report.diagnostics)
        print(diagnosticText(diagnostic));
    print(formatted("Wrote {} to {}\nRun it there with: {}\n", joined(names), options.outFolder,
                    language == ExportLanguage::Cpp ? "cmake -B build && cmake --build build && build/main"
                                                    : "python3 main.py"));
    return 0;
}

} // namespace clwb::cli
