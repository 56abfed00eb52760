#include "core/capture/captured_program.h"

#include "core/base/format.h"
#include "core/base/wording.h"
#include "core/capture/build_options.h"
#include "core/capture/file_names.h"
#include "core/capture/machine_paths.h"

#include <algorithm>

namespace clwb::capturing {
namespace {

namespace fs = std::filesystem;

constexpr const char* mainSourceName = "kernel.cl";
constexpr const char* macrosSourceName = "options.h";

/// A header's name as a file name that every system allows.
std::string plainFileName(const std::string& path) {
    std::string name = fs::path(path).filename();
    std::ranges::replace_if(
        name, [](char c) { return std::string_view(R"("\:*?<>|)").find(c) != std::string_view::npos; }, '_');
    return name;
}

/// Puts the headers' own names back in place of those that collectSources() gave them.
std::string withHeaderNames(std::string text, const std::vector<std::string>& names) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string given = '"' + headerFileName(i) + '"';
        for (std::size_t at = text.find(given); at != std::string::npos; at = text.find(given, at + 1))
            text.replace(at, given.size(), '"' + names[i] + '"');
    }
    return sourceWithoutFolders(text);
}

[[noreturn]] void refuseToJoin(const char* what, const std::string& name) {
    throw std::runtime_error(formatted(
        "its program was linked from parts that differ in the {} {}, and an experiment builds its sources as one text",
        what, inQuotes(name)));
}

/// Adds those of `more` that are not there yet. Throws if a name stands for two texts.
void mergeByName(std::vector<NamedText>& all, const std::vector<NamedText>& more, const char* what) {
    for (const NamedText& item : more) {
        const auto found = std::ranges::find(all, item.name, &NamedText::name);
        if (found == all.end())
            all.push_back(item);
        else if (found->text != item.text)
            refuseToJoin(what, item.name);
    }
}

/// Each option under the name that it sets, so that -DT=int conflicts with -DT=float.
std::vector<NamedText> optionsByName(const std::vector<std::string>& words) {
    std::vector<NamedText> options;
    for (const std::string& word : words)
        options.push_back({word.substr(0, word.find('=')), word});
    return options;
}

/// What a part was compiled with: its macros under their names, and its other options under none.
std::vector<NamedText> settingsOf(const CapturedProgram& part) {
    std::vector<NamedText> settings = part.defines;
    const auto addSetting = [&](std::string_view definition) {
        settings.push_back(
            {std::string(definition.substr(0, definition.find_first_of("(= "))), std::string(definition)});
    };
    for (const std::string& word : part.options)
        if (word.starts_with("-D"))
            addSetting(std::string_view(word).substr(2));
        else if (word.starts_with("-cl-") && word != "-cl-kernel-arg-info")
            settings.push_back({"", word});
    constexpr std::string_view define = "#define ";
    if (part.sources.front().name == macrosSourceName)
        for (const std::string_view line : splitLines(part.sources.front().text))
            if (line.starts_with(define))
                addSetting(line.substr(define.size()));
    return settings;
}

/// In one text, each part would get the settings of all. Throws if that could change what a part means.
void refuseLeakingSettings(const CapturedProgram& from, const CapturedProgram& to) {
    const std::vector<NamedText> own = settingsOf(to);
    for (const NamedText& setting : settingsOf(from)) {
        const auto mentionsIt = [&](const NamedText& file) {
            return file.text.find(setting.name) != std::string::npos;
        };
        if (std::ranges::count(own, setting) == 0 &&
            (std::ranges::any_of(to.sources, mentionsIt) || std::ranges::any_of(to.headers, mentionsIt)))
            refuseToJoin(setting.name.empty() ? "option" : "macro", setting.name.empty() ? setting.text : setting.name);
    }
}

} // namespace

Experiment CapturedProgram::experiment() const {
    Experiment experiment{.options = joined(options, " ")};
    for (const NamedText& source : sources)
        experiment.sources.push_back(source.name);
    for (const NamedText& define : defines)
        experiment.defines.emplace_back(define.name, define.text);
    return experiment;
}

CapturedProgram programFromSource(const ProgramNote& note) {
    const BuildOptions options = parseBuildOptions(note.options);
    // These names are not those of the result, which a file that the source includes might have too.
    std::vector<NamedText> given{{"clwb captured source.cl", note.source}};
    std::string macros;
    for (const auto& [name, value] : options.quotedMacros)
        macros += formatted("#define {} {}\n", name, value);
    if (!macros.empty())
        given.insert(given.begin(), {"clwb captured macros.h",
                                     "// The macros that the application's build options give in quotes.\n" + macros});

    CapturedProgram program{.sources = given, .options = options.words};
    for (const auto& [name, value] : options.numbers)
        program.defines.push_back({name, value});
    Experiment experiment = program.experiment();
    experiment.includeDirs = options.includeFolders;
    given.insert(given.end(), note.headers.begin(), note.headers.end());
    const Sources found = collectSources(experiment, [&](const fs::path& path) {
        const auto named =
            std::ranges::find(given, path, [](const NamedText& file) { return portablePath(file.name); });
        return named != given.end() ? std::optional(named->text) : diskReader(note.folder)(path);
    });

    FileNames taken({mainSourceName, macrosSourceName, experimentFileName, originalsFolderName});
    std::vector<std::string> names;
    for (const SourceFile& header : found.headers)
        names.push_back(taken.take(plainFileName(header.name)));
    for (std::size_t i = 0; i < names.size(); ++i)
        program.headers.push_back({names[i], withHeaderNames(found.headers[i].text, names)});
    for (std::size_t i = 0; i < found.files.size(); ++i)
        program.sources[i] = {i + 1 < found.files.size() ? macrosSourceName : mainSourceName,
                              withHeaderNames(found.files[i].text, names)};
    for (std::string& word : program.options)
        word = withoutFolders(word);
    return program;
}

CapturedProgram linkedProgram(const std::vector<CapturedProgram>& parts, const std::string& linkOptions) {
    CapturedProgram program;
    std::vector<std::string> forMathematics = parseBuildOptions(linkOptions).words;
    std::erase_if(forMathematics, [](const std::string& word) { return !word.starts_with("-cl-"); });
    std::vector<NamedText> options = optionsByName(forMathematics);
    for (const CapturedProgram& part : parts) {
        for (const CapturedProgram& other : parts)
            refuseLeakingSettings(part, other);
        mergeByName(program.headers, part.headers, "header");
        mergeByName(program.defines, part.defines, "macro");
        mergeByName(options, optionsByName(part.options), "option");
    }
    FileNames taken({});
    for (const NamedText& header : program.headers)
        taken.take(header.name);
    for (const CapturedProgram& part : parts)
        for (const NamedText& source : part.sources)
            program.sources.push_back({taken.take(source.name), source.text});
    for (const NamedText& option : options)
        program.options.push_back(option.text);
    return program;
}

} // namespace clwb::capturing
