#include "core/authoring/edits.h"
#include "core/model/experiment_json.h"
#include "ui/model/document.h"
#include "ui/style/strings.h"

#include <QDir>
#include <QFileInfo>

#include <algorithm>

namespace clwb::ui {
namespace {

namespace fs = std::filesystem;
using Role = OpenSource::Role;

} // namespace

/// Only those that the experiment uses. The others stay, since undo may bring them back into use.
void Document::saveAttachments(const QString& folder) {
    for (const Values* values : valuesIn(m_state.experiment))
        if (const auto attached = m_state.attachments.find(values->file); attached != m_state.attachments.end())
            saveFile(folder.toStdString() / fs::path(attached->first), *attached->second);
}

/// Once saved they are files like any other, which another program may change.
void Document::releaseAttachments() {
    for (const Values* values : valuesIn(m_state.experiment))
        if (m_state.attachments.erase(values->file) > 0)
            watch(values->file);
}

void Document::save() {
    for (OpenSource& source : m_state.sources) {
        if (!source.isModified())
            continue;
        saveFile(m_state.folder.toStdString() / portablePath(source.name), source.bytes());
        source.savedText = source.text;
        source.exists = true;
        source.isInConflict = false;
        m_stamps[source.name] = stampOf(source.name);
    }
    if (experiment() != m_state.savedExperiment || !QFileInfo::exists(path())) { // or else its own layout is kept
        saveAttachments(m_state.folder);
        saveFile(path().toStdString(), experimentText(experiment()));
        releaseAttachments();
    }
    m_state.savedExperiment = experiment();
    m_state.experimentIsInConflict = false;
    m_stamps[path().toStdString()] = stampOf(path().toStdString());
    emit stateChanged();
}

/// A lone kernel is named after the experiment, unless it is the user's own file that is only now getting one.
std::vector<std::optional<std::string>> Document::sourceNamesAt(const QString& path) const {
    const QFileInfo file(path);
    const bool keepsKernel = isBare() && file.absolutePath() == m_state.folder;
    std::vector<std::optional<std::string>> names;
    for (const OpenSource& source : sources()) {
        fs::path name = portablePath(source.name).filename();
        if (source.role == Role::Reference)
            name = file.completeBaseName().toStdString() + "_reference.c";
        else if (experiment().sources.size() == 1 && !keepsKernel)
            name = file.completeBaseName().toStdString() + ".cl";
        while (std::ranges::count(names, name.string()) > 0)
            name = name.stem().string() + "_" + name.extension().string();
        const bool stays =
            source.role == Role::Header || !source.error.empty() || (!source.exists && !source.isModified());
        names.push_back(stays ? std::nullopt : std::optional(name.string()));
    }
    return names;
}

QStringList Document::filesReplacedBy(const QString& path) const {
    const QDir folder = QFileInfo(path).dir();
    QStringList replaced;
    const auto names = sourceNamesAt(path);
    for (std::size_t i = 0; i < names.size() && path != this->path(); ++i) {
        const QFileInfo target(folder, qt(names[i].value_or("")));
        const bool isOwn = target == QFileInfo(QDir(m_state.folder), qt(sources()[i].name));
        // The experiment that this one is saved from still uses its own sources.
        if (names[i] && target.exists() &&
            (!isOwn || sources()[i].isInConflict || (sources()[i].isModified() && !isBare())))
            replaced.append(target.fileName());
    }
    for (std::size_t i = 0; i < names.size(); ++i)
        if (sources()[i].isInConflict && (!names[i] || path == this->path()))
            replaced.append(qt(sources()[i].name));
    for (const auto& attachment : m_state.attachments)
        if (folder.absolutePath() != m_state.folder && folder.exists(qt(attachment.first)))
            replaced.append(qt(attachment.first));
    return replaced;
}

void Document::saveAs(const QString& path) {
    const QFileInfo file(path);
    if (file.absoluteFilePath() == this->path())
        return save();
    if (isKernelFile(path.toStdString()))
        refuse(Code::FileError, {},
               "an experiment is saved as .json, and its kernel as .cl beside it: choose a name that ends in .json.");
    const auto rebased = [&](const fs::path& old) {
        const QString relative = file.dir().relativeFilePath(QDir(m_state.folder).absoluteFilePath(qt(old.string())));
        return !isOnDisk() || old.is_absolute() ? old.string() : QDir::cleanPath(relative).toStdString();
    };
    DocumentState moved = m_state;
    Experiment& saved = moved.experiment;
    for (std::string& folder : saved.includeDirs)
        folder = rebased(portablePath(folder));
    std::vector<std::string> options, words = splitWords(saved.options);
    for (std::size_t i = 0; i < words.size(); ++i) { // the new way to a folder may have a space, which no option can
        if (words[i].starts_with("-I") && (words[i] != "-I" || i + 1 < words.size()))
            saved.includeDirs.push_back(rebased(portablePath(words[i] == "-I" ? words[++i] : words[i].substr(2))));
        else
            options.push_back(words[i]);
    }
    if (options != words)
        saved.options = joined(options, " ");
    for (Values* values : valuesIn(saved))
        if (values->kind == Values::Kind::File && !moved.attachments.contains(values->file))
            values->file = rebased(portablePath(values->file));
    const auto names = sourceNamesAt(path);
    for (std::size_t i = 0; i < names.size(); ++i) {
        OpenSource& source = moved.sources[i];
        const std::string oldName = std::exchange(source.name, names[i].value_or(rebased(portablePath(source.name))));
        if (names[i] || source.isModified()) {
            saveFile(file.absolutePath().toStdString() / fs::path(source.name), source.bytes());
            source.savedText = source.text;
            source.exists = true;
            source.isInConflict = false;
        }
        // Headers stay where they are.
        const std::string oldFolder = rebased(portablePath(oldName).parent_path());
        if (names[i] && isOnDisk() && source.text.find("include") != std::string::npos && !oldFolder.empty() &&
            oldFolder != "." && std::ranges::count(saved.includeDirs, oldFolder) == 0)
            saved.includeDirs.push_back(oldFolder);
        for (std::size_t k = 0; k < saved.sources.size(); ++k)
            if (experiment().sources[k] == oldName)
                saved.sources[k] = source.name;
        if (experiment().reference == oldName)
            saved.reference = source.name;
    }
    saveAttachments(file.absolutePath());
    saveFile(path.toStdString(), experimentText(saved));
    moved.folder = file.absolutePath();
    moved.name = file.completeBaseName();
    moved.path = file.absoluteFilePath();
    moved.experimentIsInConflict = false;
    m_state = std::move(moved);
    m_stamps.clear();
    watch(m_state.path.toStdString());
    releaseAttachments();
    adopt(Experiment(experiment())); // undo would bring back the old paths
}

QString Document::suggestedPath() const {
    return QDir(isOnDisk() ? m_state.folder : QDir::homePath()).filePath(name() + ".json");
}

} // namespace clwb::ui
