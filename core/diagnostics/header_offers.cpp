#include "core/diagnostics/header_offers.h"

#include "core/base/format.h"
#include "core/base/text.h"
#include "core/base/wording.h"

#include <algorithm>

namespace clwb {
namespace {

constexpr const char* includeDirsPointer = "/include_dirs";

std::string headerMissedIn(const std::string& message) {
    const std::size_t open = message.find('\''), close = message.find("' file not found");
    return close == std::string::npos || open == close ? "" : message.substr(open + 1, close - open - 1);
}

std::string placeOfFolders(AdviceFor reader, const std::string& folder = "FOLDER") {
    if (reader == AdviceFor::Window)
        return "Include folders, under Parameters";
    const bool fitsInOption = splitWords(folder).size() == 1;
    return fitsInOption ? formatted("include_dirs (--options '-I {}')", folder) : "include_dirs";
}

std::string notFoundAdvice(const std::string& header, AdviceFor reader) {
    return formatted("the header {} was not found: add the folder that holds it to {}", header, placeOfFolders(reader));
}

std::string folderAboveWith(const std::string& header, const std::string& includer, const FileReader& read) {
    constexpr int mostLevels = 4;
    std::filesystem::path above = portablePath(includer).parent_path();
    for (int level = 0; level <= mostLevels; ++level, above /= "..") {
        for (const std::filesystem::path& folder : {above / "", above / "include" / ""}) {
            try {
                if (!read((folder / portablePath(header)).lexically_normal()))
                    continue;
            } catch (const std::runtime_error&) {
                continue; // a file that cannot be read is not worth offering
            }
            std::string name = folder.empty() ? "." : folder.lexically_normal().string();
            if (name.size() > 1 && name.ends_with('/'))
                name.pop_back();
            return name;
        }
    }
    return {};
}

} // namespace

std::optional<Diagnostic> missingHeaderHint(const std::string& message, std::string_view source) {
    const std::string header = headerMissedIn(message);
    if (header.empty())
        return std::nullopt;
    const char* aboutMacros =
        ". If a tuned define or an #if helps to spell its name, write out each #include under an #if instead";
    return Diagnostic{Severity::Note, Code::Usage,
                      notFoundAdvice(header, AdviceFor::CommandLine) + (includesByMacro(source) ? aboutMacros : ""),
                      includeDirsPointer};
}

void offerHeaderFolders(std::vector<Diagnostic>& diagnostics, const FileReader& read, AdviceFor reader) {
    for (const Diagnostic& error : diagnostics) {
        const std::string header = headerMissedIn(error.message);
        if (header.empty())
            continue;
        const std::string hint = notFoundAdvice(header, AdviceFor::CommandLine);
        const auto note = std::ranges::find_if(diagnostics, [&](const Diagnostic& other) {
            return asksForIncludeFolder(other) && other.message.starts_with(hint);
        });
        if (note == diagnostics.end())
            continue;
        const std::string folder = folderAboveWith(header, error.file, read);
        const bool blamesMacros = note->message != hint; // the likely cause for a header that lies beside the source
        if (folder.empty() || (blamesMacros && folder == ".")) {
            note->message.replace(0, hint.size(), notFoundAdvice(header, reader));
        } else {
            note->message = formatted("the header {} lies in {}: add that folder to {}", header, inQuotes(folder),
                                      placeOfFolders(reader, folder));
            note->detail = reader == AdviceFor::Window ? folder : "";
        }
    }
}

bool asksForIncludeFolder(const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Note && diagnostic.pointer == includeDirsPointer;
}

} // namespace clwb
