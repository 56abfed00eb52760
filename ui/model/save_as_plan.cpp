#include "ui/model/save_as_plan.h"

#include "core/authoring/edits.h"
#include "core/model/experiment_json.h"
#include "core/model/reference_language.h"
#include "ui/model/examples.h"
#include "ui/model/strings.h"

#include <QDir>
#include <QFileInfo>

#include <algorithm>

namespace clwb::ui {
namespace {

namespace fs = std::filesystem;
using Role = OpenSource::Role;

/// The texts that the compiler would get, if `overrides` were saved. Nothing if the sources cannot be collected.
std::optional<std::vector<std::string>>
programTexts(const DocumentState& state, const std::vector<OpenSource>& overrides, const QString& overridesFolder) {
    const auto absolute = [](const QString& folder, const fs::path& name) {
        return (folder.toStdString() / name).lexically_normal();
    };
    const FileReader read = [&](const fs::path& name) -> std::optional<std::string> {
        for (const OpenSource& source : overrides)
            if ((source.exists || source.isModified()) &&
                absolute(overridesFolder, source.path) == absolute(state.folder, name))
                return source.text;
        return readerOf(state.folder)(name);
    };
    try {
        const Sources sources = collectSources(state.experiment, read);
        std::vector<std::string> texts{sources.reference.value_or(SourceFile()).text};
        for (const auto* list : {&sources.files, &sources.headers})
            for (const SourceFile& file : *list)
                texts.push_back(file.text);
        return texts;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

} // namespace

SaveAsPlan::SaveAsPlan(const DocumentState& original, const QString& path) : m_original(original), m_moved(original) {
    const QFileInfo file(path);
    m_moved.folder = file.absolutePath();
    m_moved.name = file.completeBaseName();
    m_moved.path = file.absoluteFilePath();
    rebaseIncludesAndData();
    placeSources();
    for (std::size_t i = 0; i < original.sources.size(); ++i)
        if (original.sources[i].role == Role::Header && original.sources[i].needsSaving())
            copyHeaderIfFound(i);
}

/// A path of the original experiment, as the new one must write it to reach the same place.
std::string SaveAsPlan::rebased(const std::string& name) const {
    const fs::path old = portablePath(name);
    if (!m_original.isOnDisk() || old.is_absolute())
        return old;
    const QString absolute = QDir(m_original.folder).absoluteFilePath(qt(old.string()));
    return QDir::cleanPath(QDir(m_moved.folder).relativeFilePath(absolute)).toStdString();
}

void SaveAsPlan::rebaseIncludesAndData() {
    Experiment& experiment = m_moved.experiment;
    for (std::string& folder : experiment.includeDirs)
        folder = rebased(folder);
    // Each -I moves to include_dirs, since the new path may have a space, which a build option cannot.
    const std::vector<std::string> words = splitWords(experiment.options);
    std::vector<std::string> options;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i].starts_with("-I") && (words[i] != "-I" || i + 1 < words.size()))
            experiment.includeDirs.push_back(rebased(words[i] == "-I" ? words[++i] : words[i].substr(2)));
        else
            options.push_back(words[i]);
    }
    if (options != words)
        experiment.options = joined(options, " ");
    for (Values* values : valuesIn(experiment)) {
        if (values->kind != Values::Kind::File || m_moved.attachments.contains(values->file))
            continue;
        // An example's data file has no place to stay in, so it is copied.
        const bool isExamples = isBundled(m_original.folder) && portablePath(values->file).is_relative();
        if (auto bytes = isExamples ? bundledReader(m_original.folder)(values->file) : std::nullopt)
            m_moved.attachments[values->file] = std::make_shared<const std::string>(std::move(*bytes));
        else
            values->file = rebased(values->file);
    }
}

void SaveAsPlan::placeSources() {
    Experiment& experiment = m_moved.experiment;
    for (OpenSource& source : m_moved.sources) {
        const std::string oldName = source.name;
        const bool hasText = source.error.empty() && (source.exists || source.isModified());
        if (source.role != Role::Header && hasText) {
            // The copy must still find the headers that lie beside the original.
            const std::string oldFolder = rebased(source.path.parent_path());
            if (m_original.isOnDisk() && source.text.find("include") != std::string::npos && !oldFolder.empty() &&
                oldFolder != "." && std::ranges::count(experiment.includeDirs, oldFolder) == 0)
                experiment.includeDirs.push_back(oldFolder);
            source.rename(nameOfCopy(source));
            m_copiedIds.insert(source.id);
        } else {
            source.rename(rebased(oldName));
        }
        for (std::size_t i = 0; i < experiment.sources.size(); ++i)
            if (m_original.experiment.sources[i] == oldName)
                experiment.sources[i] = source.name;
        if (m_original.experiment.reference == oldName)
            experiment.reference = source.name;
    }
}

bool SaveAsPlan::givesBareKernelItsJson() const {
    return m_original.isBare() && m_moved.folder == m_original.folder;
}

/// The reference and a lone kernel are named after the experiment, but the user's own bare kernel keeps its name.
std::string SaveAsPlan::nameOfCopy(const OpenSource& source) const {
    fs::path name = source.path.filename();
    if (source.role == Role::Reference)
        name = m_moved.name.toStdString() + "_reference" + endingOf(languageOfReference(source.name));
    else if (m_original.experiment.sources.size() == 1 && !givesBareKernelItsJson())
        name = m_moved.name.toStdString() + ".cl";
    const auto hasTheName = [&](const OpenSource& other) {
        return m_copiedIds.contains(other.id) && other.path == name;
    };
    while (std::ranges::any_of(m_moved.sources, hasTheName))
        name = name.stem().string() + "_" + name.extension().string();
    return name;
}

/// Tries ever longer endings of the header's path ("v.h", then "inc/v.h") as the name of a copy. A name will do if the
/// new experiment then compiles the texts that the window has now, and the original experiment does not see the copy.
void SaveAsPlan::copyHeaderIfFound(std::size_t index) {
    OpenSource& header = m_moved.sources[index];
    if (!m_original.isOnDisk() && header.path.is_relative()) { // an example's header has no place to stay in
        m_copiedIds.insert(header.id);
        return;
    }
    const auto wanted = programTexts(m_original, m_original.sources, m_original.folder);
    if (!wanted || m_moved.folder == m_original.folder)
        return;
    const auto originalOnDisk = programTexts(m_original, {}, {});
    const std::string oldName = header.name;
    const fs::path oldPath = (m_moved.folder.toStdString() / header.path).lexically_normal();
    fs::path ending;
    for (fs::path rest = oldPath; rest.has_filename(); rest = rest.parent_path()) {
        ending = ending.empty() ? rest.filename() : rest.filename() / ending;
        if (m_moved.folder.toStdString() / ending == oldPath ||
            std::ranges::count(m_moved.sources, ending, &OpenSource::path) > 0)
            continue;
        header.rename(ending);
        if (programTexts(m_moved, m_moved.sources, m_moved.folder) == wanted &&
            programTexts(m_original, {header}, m_moved.folder) == originalOnDisk) {
            m_copiedIds.insert(header.id);
            return;
        }
    }
    header.rename(oldName);
}

QStringList SaveAsPlan::replacedFiles() const {
    const QDir folder(m_moved.folder);
    QStringList replaced;
    for (std::size_t i = 0; i < m_moved.sources.size(); ++i) {
        const OpenSource& old = m_original.sources[i];
        const QFileInfo target(folder, qt(m_moved.sources[i].name));
        const bool isSameFile = target == QFileInfo(QDir(m_original.folder), qt(old.path.string()));
        // Saving edits to the same file changes the original experiment too, unless there is none.
        const bool changesOriginal = old.isModified() && !m_original.isBare();
        if (m_copiedIds.contains(old.id) ? target.exists() && (!isSameFile || old.isInConflict() || changesOriginal)
                                         : old.savingOverwritesOthersWork())
            replaced.append(qt(m_moved.sources[i].name));
    }
    for (const auto& attachment : m_moved.attachments)
        if (m_moved.folder != m_original.folder && folder.exists(qt(attachment.first)))
            replaced.append(qt(attachment.first));
    return replaced;
}

QStringList SaveAsPlan::sharedHeaders() const {
    QStringList shared;
    for (const OpenSource& source : m_moved.sources)
        if (source.needsSaving() && !m_copiedIds.contains(source.id) && !givesBareKernelItsJson())
            shared.append(QDir::cleanPath(QDir(m_moved.folder).absoluteFilePath(qt(source.path.string()))));
    return shared;
}

DocumentState SaveAsPlan::write() const {
    if (isKernelFile(m_moved.path.toStdString()))
        refuse(Code::FileError, {},
               "an experiment is saved as .json, and its kernel as .cl beside it: choose a name that ends in .json.");
    DocumentState moved = m_moved;
    for (OpenSource& source : moved.sources) {
        const bool isCopied = m_copiedIds.contains(source.id);
        if (isCopied && source.path.has_parent_path()) // if this fails, saving reports the cause
            QDir(moved.folder).mkpath(qt(source.path.parent_path().string()));
        if (isCopied || source.needsSaving())
            source.save(moved.folder);
    }
    moved.experimentFile = TrackedFile::read(QFileInfo(moved.path).fileName().toStdString(), moved.folder);
    moved.experimentFile.text = experimentText(moved.experiment);
    moved.saveExperimentFile();
    return moved;
}

} // namespace clwb::ui
