#include "core/model/sources.h"

#include "core/base/format.h"
#include "core/base/limits.h"
#include "core/base/named.h"
#include "core/base/wording.h"
#include "core/model/experiment_json.h"
#include "core/model/names.h"
#include "core/model/reference_language.h"
#include "core/platform/files.h"
#include "core/source/macro_table.h"
#include "core/source/spir_v.h"
#include "core/source/wrapped_source.h"

#include <algorithm>
#include <deque>

namespace clwb {
namespace fs = std::filesystem;
namespace {

/// What follows `#include` on a line; empty for any other line.
std::string_view includeOperand(std::string_view line) {
    for (const std::string_view word : {"#", "include"}) {
        line = trimmed(line);
        if (!line.starts_with(word))
            return {};
        line.remove_prefix(word.size());
    }
    return trimmed(line);
}

/// The header's name that `text` starts with, with its quotes or brackets.
std::string_view headerNameIn(std::string_view text) {
    if (!text.starts_with('"') && !text.starts_with('<'))
        return {};
    const auto end = text.find(text[0] == '"' ? '"' : '>', 1);
    return end == std::string_view::npos || end == 1 ? std::string_view() : text.substr(0, end + 1);
}

/// The pieces of the loaded texts that name headers, and the header that each stands for.
class Renamings {
public:
    /// A piece that stands for two headers, as in a header that the kernel and the reference share, is left as it is.
    void add(std::string_view piece, std::size_t header) {
        Renaming& renaming = m_byStart.try_emplace(piece.data(), Renaming{piece, header}).first->second;
        renaming.isAmbiguous = renaming.isAmbiguous || renaming.header != header;
    }

    std::string appliedTo(std::string_view text) const {
        std::string result;
        const char* copied = text.data();
        const char* end = text.data() + text.size();
        for (auto at = m_byStart.lower_bound(copied), last = m_byStart.lower_bound(end); at != last; ++at) {
            const auto& [piece, header, isAmbiguous] = at->second;
            if (isAmbiguous || piece.data() < copied)
                continue;
            result.append(copied, piece.data()).append(formatted("\"{}\"", headerFileName(header)));
            for (std::size_t lines = splitLines(piece).size(); lines > 1; --lines)
                result += " \\\n"; // the lines below keep their numbers
            copied = piece.data() + piece.size();
        }
        return result.append(copied, end);
    }

private:
    struct Renaming {
        std::string_view piece;
        std::size_t header = 0;
        bool isAmbiguous = false;
    };

    std::map<const char*, Renaming> m_byStart;
};

class Collector {
public:
    Collector(const Experiment& experiment, const FileReader& read) : m_experiment(experiment), m_read(read) {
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
            m_sources.files.push_back({source, std::move(*text)});
        }
        findHeaders(m_sources.files, m_sources.options);
        m_readsKernels = false;
        if (!experiment.reference.empty()) {
            auto text = load(portablePath(experiment.reference));
            if (!text)
                refuse("/reference",
                       formatted("the reference {} does not exist: paths are relative to the experiment file",
                                 inQuotes(experiment.reference)));
            m_sources.reference = {experiment.reference, std::move(*text)};
            if (languageOfReference(experiment.reference) == ReferenceLanguage::C)
                findHeaders({&*m_sources.reference, 1}, {});
        }
    }

    Sources renamedSources() const {
        const auto renamed = [&](const SourceFile& file) {
            return SourceFile{file.name, m_renamings.appliedTo(file.text)};
        };
        Sources sources{.options = m_sources.options};
        std::ranges::transform(m_sources.files, std::back_inserter(sources.files), renamed);
        std::ranges::transform(m_headers, std::back_inserter(sources.headers), renamed);
        if (m_sources.reference)
            sources.reference = languageOfReference(m_sources.reference->name) == ReferenceLanguage::C
                                    ? renamed(*m_sources.reference)
                                    : *m_sources.reference;
        return sources;
    }

private:
    /// An #include whose header is named by macros.
    struct MacroInclude {
        const SourceFile* file = nullptr;
        std::vector<Token> operand;
    };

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
            refuseSpirV(*bytes);
            if (bytes->find('\0') != std::string::npos)
                throw std::runtime_error("it holds NUL bytes, as UTF-16 does: save it as UTF-8");
            m_totalBytes += bytes->size();
            if (m_totalBytes > limits::fileBytes || m_headers.size() >= limits::sourceFiles)
                throw std::runtime_error(formatted("sources and headers are limited to {} files and {} together",
                                                   grouped(limits::sourceFiles), bytesText(limits::fileBytes)));
            return m_readsKernels ? unwrappedSource(withoutBom(*bytes)) : std::string(withoutBom(*bytes));
        } catch (const std::runtime_error& error) {
            refuse("/source", formatted("cannot read {}: {}", inQuotes(path.string()), error.what()));
        }
    }

    /// `name` has its quotes or brackets. A header that is found is added to `program`, unless it is there already.
    std::optional<std::size_t> findHeader(std::string_view name, const SourceFile& includer,
                                          std::vector<const SourceFile*>& program) {
        if (name.empty())
            return std::nullopt;
        std::vector<fs::path> folders{portablePath(includer.name).parent_path()};
        folders.insert(folders.end(), m_folders.begin(), m_folders.end());
        for (const fs::path& folder : folders) {
            const std::string path =
                (folder / portablePath(std::string(name.substr(1, name.size() - 2)))).lexically_normal();
            const auto index =
                static_cast<std::size_t>(std::ranges::find(m_headers, path, &SourceFile::name) - m_headers.begin());
            if (index == m_headers.size()) {
                auto text = load(path);
                if (!text)
                    continue;
                m_headers.push_back({path, std::move(*text)});
            }
            if (std::ranges::count(program, &m_headers[index]) == 0)
                program.push_back(&m_headers[index]);
            return index;
        }
        return std::nullopt;
    }

    /// Loads the headers of one program: the kernel's sources, or the reference. A header that is not found is left to
    /// the compiler, which may skip it under #if or have it built in.
    void findHeaders(std::span<const SourceFile> files, std::string_view options) {
        std::vector<const SourceFile*> program;
        for (const SourceFile& file : files)
            program.push_back(&file);
        MacroTable macros = hostMacros(options);
        std::vector<MacroInclude> includes;
        // A header that a macro names may have further includes, and further definitions of such macros.
        for (std::size_t scanned = 0, parsed = 0; scanned < program.size();) {
            for (; scanned < program.size(); ++scanned)
                renameSpelledHeaders(*program[scanned], program);
            if (includes.empty() &&
                std::ranges::none_of(program, [](const SourceFile* file) { return includesByMacro(file->text); }))
                return;
            for (; parsed < program.size(); ++parsed) {
                const CText text(program[parsed]->text);
                macros.addSource(text);
                for (const std::vector<Token>& directive : text.directives)
                    if (directive.size() > 1 && directive[0] == "include" && isIdentifier(directive[1].text))
                        includes.push_back({program[parsed], {directive.begin() + 1, directive.end()}});
            }
            for (const MacroInclude& include : includes)
                for (const Expansion& expansion : macros.expansionsOf(include.operand))
                    findHeader(headerNameIn(expansion.text), *include.file, program);
        }
        for (const MacroInclude& include : includes)
            renameMacroHeaders(include, macros.expansionsOf(include.operand), program);
    }

    MacroTable hostMacros(std::string_view options) const {
        MacroTable macros;
        macros.addOptions(options);
        for (const auto& [name, value] : m_experiment.defines)
            macros.addDefine(name, value);
        for (const auto& define : m_experiment.defines)
            if (findNamed(m_experiment.tune, define.first)) // all the points of a tuning share these sources
                macros.addUnknown(define.first);
        return macros;
    }

    void renameSpelledHeaders(const SourceFile& file, std::vector<const SourceFile*>& program) {
        for (const std::string_view line : splitLines(file.text)) {
            const std::string_view name = headerNameIn(includeOperand(line));
            if (const auto header = findHeader(name, file, program))
                m_renamings.add(name, *header);
        }
    }

    /// If the macros can name only one header, the #include is rewritten. If they can name several, each name is
    /// rewritten in its #define, and the compiler chooses.
    void renameMacroHeaders(const MacroInclude& include, const std::vector<Expansion>& expansions,
                            std::vector<const SourceFile*>& program) {
        const std::string_view first = include.operand.front().text, last = include.operand.back().text;
        const bool namesOne = std::ranges::all_of(
            expansions, [&](const Expansion& expansion) { return expansion.text == expansions.front().text; });
        for (const Expansion& expansion : expansions) {
            const std::string_view piece =
                namesOne ? std::string_view(first.data(), last.data() + last.size()) : expansion.origin;
            if (const auto header = findHeader(headerNameIn(expansion.text), *include.file, program);
                header && !piece.empty())
                m_renamings.add(piece, *header);
        }
    }

    const Experiment& m_experiment;
    const FileReader& m_read;
    std::vector<fs::path> m_folders;
    Sources m_sources;                ///< as they were read, and without the headers
    std::deque<SourceFile> m_headers; ///< a deque, because m_renamings points into their texts
    Renamings m_renamings;
    std::size_t m_totalBytes = 0;
    bool m_readsKernels = true; ///< false for the reference and its headers, which are never wrapped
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

bool includesByMacro(std::string_view text) {
    return std::ranges::any_of(splitLines(text), [](std::string_view line) {
        const std::string_view operand = includeOperand(line);
        return !operand.empty() && headerNameIn(operand).empty();
    });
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
    return Collector(experiment, read).renamedSources();
}

Experiment loadExperiment(const fs::path& file) {
    try {
        const std::string bytes = readFile(file);
        refuseSpirV(bytes);
        return parseExperiment(bytes);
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

} // namespace clwb
