#include "core/model/sources.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/wording.h"
#include "core/model/experiment_json.h"
#include "core/model/names.h"
#include "core/platform/files.h"

#include <algorithm>

namespace clwb {
namespace fs = std::filesystem;
namespace {

/// The name in an #include line, with its quotes or brackets.
std::string_view includedName(std::string_view line) {
    for (const std::string_view word : {"#", "include"}) {
        line = trimmed(line);
        if (!line.starts_with(word))
            return {};
        line.remove_prefix(word.size());
    }
    line = trimmed(line);
    if (!line.starts_with('"') && !line.starts_with('<'))
        return {};
    const auto end = line.find(line[0] == '"' ? '"' : '>', 1);
    return end == std::string_view::npos || end == 1 ? std::string_view() : line.substr(0, end + 1);
}

class Collector {
public:
    Collector(const Experiment& experiment, const FileReader& read) : m_read(read) {
        if (experiment.sources.empty())
            refuse("/source", R"(the experiment names no kernel file: add "source": "NAME.cl")");
        for (const std::string& source : experiment.sources)
            m_folders.push_back(portablePath(source).parent_path());
        for (const std::string& folder : experiment.includeDirs)
            m_folders.push_back(portablePath(folder));
        takeOptions(experiment.options);

        for (const std::string& source : experiment.sources) {
            auto text = load(portablePath(source));
            if (!text)
                refuse("/source", formatted("the source {} does not exist: paths are relative to the experiment file, "
                                            "and letter case matters",
                                            inQuotes(source)));
            m_sources.files.push_back({source, withIncludesRewritten(*text, portablePath(source))});
        }
        if (!experiment.reference.empty()) {
            const auto text = load(portablePath(experiment.reference));
            if (!text)
                refuse("/reference",
                       formatted("the reference {} does not exist: paths are relative to the experiment file",
                                 inQuotes(experiment.reference)));
            m_sources.reference = {experiment.reference,
                                   withIncludesRewritten(*text, portablePath(experiment.reference))};
        }
        for (std::size_t i = 0; i < m_sources.headers.size(); ++i) {
            const SourceFile header = m_sources.headers[i];
            std::string text = withIncludesRewritten(header.text, header.name);
            m_sources.headers[i].text = std::move(text);
        }
    }

    Sources take() { return std::move(m_sources); }

private:
    void takeOptions(const std::string& options) {
        std::vector<std::string> kept;
        const std::vector<std::string> words = splitWords(options);
        for (std::size_t i = 0; i < words.size(); ++i) {
            std::string word = words[i];
            if ((word == "-I" || word == "-D" || word == "-U") && i + 1 < words.size())
                word += words[++i];
            // Such a word crashes some drivers.
            if (!word.starts_with('-') || word == "-" || word == "-I" || word == "-D" || word == "-U")
                refuse("/options", formatted("{} is not a whole build option: put a value with spaces in the defines, "
                                             "and a folder in include_dirs",
                                             inQuotes(word)));
            if (word.starts_with("-I"))
                m_folders.push_back(portablePath(word.substr(2)));
            else
                kept.push_back(word);
        }
        m_sources.options = joined(kept, " ");
    }

    std::optional<std::string> load(const fs::path& path) {
        try {
            const auto bytes = m_read(path);
            if (!bytes)
                return std::nullopt;
            if (bytes->find('\0') != std::string::npos)
                throw std::runtime_error("it holds NUL bytes, as UTF-16 does: save it as UTF-8");
            m_totalBytes += bytes->size();
            if (m_totalBytes > limits::fileBytes || m_sources.headers.size() >= limits::sourceFiles)
                throw std::runtime_error(formatted("sources and headers are limited to {} files and {} together",
                                                   grouped(limits::sourceFiles), bytesText(limits::fileBytes)));
            return std::string(withoutBom(*bytes));
        } catch (const std::runtime_error& error) {
            refuse("/source", formatted("cannot read {}: {}", inQuotes(path.string()), error.what()));
        }
    }

    std::optional<std::size_t> findHeader(const fs::path& name, const fs::path& includer) {
        std::vector<fs::path> folders{includer.parent_path()};
        folders.insert(folders.end(), m_folders.begin(), m_folders.end());
        for (const fs::path& folder : folders) {
            const std::string path = (folder / name).lexically_normal();
            auto& headers = m_sources.headers;
            if (const auto known = std::ranges::find(headers, path, &SourceFile::name); known != headers.end())
                return static_cast<std::size_t>(known - headers.begin());
            if (auto text = load(path)) {
                headers.push_back({path, std::move(*text)});
                return headers.size() - 1;
            }
        }
        return std::nullopt;
    }

    /// A header that is not found is left to the compiler, which may skip it under #if or have it built in.
    std::string withIncludesRewritten(std::string_view text, const fs::path& file) {
        std::string result;
        const char* copied = text.data();
        for (const std::string_view line : splitLines(text)) {
            const std::string_view name = includedName(line);
            if (name.empty())
                continue;
            if (const auto header = findHeader(portablePath(std::string(name.substr(1, name.size() - 2))), file)) {
                result.append(copied, name.data()).append(formatted("\"{}\"", headerFileName(*header)));
                copied = name.data() + name.size();
            }
        }
        return result.append(copied, text.data() + text.size());
    }

    const FileReader& m_read;
    std::vector<fs::path> m_folders;
    Sources m_sources;
    std::size_t m_totalBytes = 0;
};

} // namespace

fs::path portablePath(std::string text) {
    std::ranges::replace(text, '\\', '/');
    return fs::path(text).lexically_normal();
}

bool isKernelFile(const fs::path& file) {
    return std::ranges::count(splitWords(".cl .ocl .opencl .clc .c .h"), lowered(file.extension().string())) > 0;
}

std::string headerFileName(std::size_t index) {
    return formatted("clwb_header_{}.h", index);
}

FileReader diskReader(const fs::path& folder) {
    return [folder](const fs::path& name) -> std::optional<std::string> {
        std::error_code error;
        if (!fs::exists(folder / name, error) && !error)
            return std::nullopt;
        return readFile(folder / name);
    };
}

Sources collectSources(const Experiment& experiment, const FileReader& read) {
    return Collector(experiment, read).take();
}

Experiment loadExperiment(const fs::path& file) {
    try {
        return parseExperiment(readFile(file));
    } catch (const std::runtime_error& error) {
        refuse({}, formatted("cannot read {}: {}", inQuotes(file.string()), error.what()));
    }
}

std::string Sources::wholeText() const {
    std::string text;
    for (const auto* list : {&headers, &files})
        for (const SourceFile& file : *list)
            text += file.text + "\n";
    return text;
}

std::vector<SourceFile> collectData(Experiment experiment, const FileReader& read) {
    std::vector<SourceFile> data;
    std::size_t total = 0;
    for (const Values* values : valuesIn(experiment)) {
        if (values->kind != Values::Kind::File || std::ranges::count(data, values->file, &SourceFile::name) > 0)
            continue;
        try {
            auto bytes = read(portablePath(values->file));
            if (!bytes)
                throw std::runtime_error("it does not exist; paths are relative to the experiment file");
            if ((total += bytes->size()) > limits::dataBytes)
                throw std::runtime_error(
                    formatted("data files are limited to {} together", bytesText(limits::dataBytes)));
            data.push_back({values->file, std::move(*bytes)});
        } catch (const std::runtime_error& error) {
            refuse("/buffers", formatted("cannot read {}: {}", inQuotes(values->file), error.what()));
        }
    }
    return data;
}

} // namespace clwb
