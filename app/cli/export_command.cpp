#include "app/cli/export_command.h"

#include "app/cli/job_loading.h"
#include "app/cli/run_command.h"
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

bool isInTheWay(const fs::path& path, const std::string& text) {
    try {
        return fs::exists(fs::symlink_status(path)) && readFile(path) != text;
    } catch (const std::runtime_error&) {
        return true;
    }
}

/// Writes all the files, or none if one of the user's is in the way.
void writeFolder(const fs::path& folder, std::vector<SourceFile> files, const std::set<fs::path>& inputs, bool force) {
    if (std::error_code error; !fs::create_directories(folder, error) && error)
        refuse(Code::FileError, {}, formatted("cannot make the folder '{}': {}", folder.string(), error.message()));
    std::erase_if(files, [&](const SourceFile& file) {
        std::error_code missing;
        return fs::exists(folder / file.name, missing) && !isInTheWay(folder / file.name, file.text);
    });
    std::vector<std::string> inTheWay;
    for (const SourceFile& file : files) {
        const auto isIt = [&](const fs::path& input) {
            std::error_code missing;
            return fs::equivalent(input, folder / file.name, missing);
        };
        if (std::ranges::any_of(inputs, isIt))
            refuse(Code::FileError, {},
                   formatted("exporting there would change the experiment's own {}: choose another folder",
                             inQuotes(file.name)));
        if (!force && isInTheWay(folder / file.name, file.text))
            inTheWay.push_back(inQuotes(file.name));
    }
    if (!inTheWay.empty())
        refuse(Code::FileError, {},
               formatted("'{}' already has a different {}: choose another folder, or overwrite with --force",
                         folder.string(), joined(inTheWay, " and ")));
    for (const SourceFile& file : files) {
        try {
            if (fs::is_symlink(folder / file.name)) // which may lead out of the folder
                fs::remove(folder / file.name);
            writeFileAtomically(folder / file.name, file.text);
        } catch (const std::runtime_error& error) {
            refuse(Code::FileError, {},
                   formatted("cannot write '{}': {}", (folder / file.name).string(), error.what()));
        }
    }
}

} // namespace

int exportExperiment(Client& client, const Invocation& invocation, const CallOptions& options) {
    const LoadedJob loaded = loadJob(client, invocation, invocation.file, options);
    Report report = loaded.failure ? *loaded.failure : client.check(loaded.job, options);
    if (report.status != Status::Built)
        return printReport(report, invocation);
    report.diagnostics.insert(report.diagnostics.begin(), loaded.notes.begin(), loaded.notes.end());
    const ExportLanguage language = *parseName<ExportLanguage>(invocation.language);
    const std::vector<SourceFile> files = exportProgram(loaded.job, report, language);
    writeFolder(invocation.outFolder, files, loaded.files, invocation.force);

    std::vector<std::string> names;
    for (const SourceFile& file : files)
        names.push_back(file.name);
    if (invocation.json) {
        Json json = toJson(report);
        json["files"] = names;
        print(jsonText(json));
        return 0;
    }
    for (const Diagnostic& diagnostic : report.diagnostics)
        print(diagnosticText(diagnostic));
    print(formatted("Wrote {} to {}\nRun it there with: {}\n", joined(names), invocation.outFolder,
                    language == ExportLanguage::Cpp ? "cmake -B build && cmake --build build && build/main"
                                                    : "python3 main.py"));
    return 0;
}

} // namespace clwb::cli
