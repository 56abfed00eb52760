#include "ui/document/document.h"

#include "core/base/files.h"
#include "core/base/wording.h"
#include "core/experiment/experiment_json.h"
#include "ui/document/examples.h"
#include "ui/style/strings.h"

#include <QDir>

namespace clwb::ui {
namespace {

namespace fs = std::filesystem;

constexpr const char* newKernel = R"(kernel void compute(global const float *input,
                    global float *output)
{
    size_t i = get_global_id(0);
    output[i] = 2 * input[i];
}
)";

FileReader readerOf(const QString& folder) {
    if (folder.isEmpty())
        return [](const fs::path& name) { return name.is_absolute() ? diskReader({})(name) : std::nullopt; };
    return isBundled(folder) ? bundledReader(folder) : diskReader(folder.toStdString());
}

std::vector<OpenSource> readSources(const Experiment& experiment, const QString& folder) {
    std::vector<OpenSource> sources;
    for (const std::string& name : experiment.sources) {
        if (std::ranges::count(sources, name, &OpenSource::name) > 0)
            continue;
        OpenSource& source = sources.emplace_back(OpenSource{name});
        try {
            const auto bytes = readerOf(folder)(portablePath(name));
            source.exists = bytes.has_value();
            source.text = source.savedText = withoutBom(bytes.value_or(""));
            source.hasBom = bytes && bytes->size() != source.text.size();
        } catch (const std::runtime_error& error) {
            source.error = error.what();
        }
    }
    return sources;
}

void write(const fs::path& path, std::string_view bytes) {
    try {
        writeFileAtomically(path, bytes);
    } catch (const std::runtime_error& error) {
        refuse(Code::FileError, {},
               "cannot save " + inQuotes(path.string()) + ": " + error.what() +
                   ". The file is as it was, and your work is still here: try Save As in another folder.");
    }
}

} // namespace

class Document::Edit : public QUndoCommand {
public:
    Edit(Document& document, const QString& label, Experiment after, QString mergeKey)
        : QUndoCommand(label), m_document(document), m_before(document.m_experiment), m_after(std::move(after)),
          m_mergeKey(std::move(mergeKey)) {}

    void undo() override { m_document.setExperiment(m_before); }
    void redo() override { m_document.setExperiment(m_after); }
    int id() const override { return m_mergeKey.isEmpty() ? -1 : 0; }

    bool mergeWith(const QUndoCommand* other) override {
        const auto* next = static_cast<const Edit*>(other);
        if (next->m_mergeKey != m_mergeKey)
            return false;
        m_after = next->m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    Document& m_document;
    Experiment m_before;
    Experiment m_after;
    QString m_mergeKey;
};

void Document::replace(Experiment experiment, std::vector<OpenSource> sources, const QString& folder,
                       const QString& name, const QString& path) {
    m_experiment = m_savedExperiment = std::move(experiment);
    m_sources = std::move(sources);
    m_folder = folder;
    m_name = name;
    m_path = path;
    m_undoStack.clear();
    emit replaced();
    emit experimentChanged();
    emit stateChanged();
}

void Document::openNew() {
    const ElementType type;
    replace(
        {.sources = {"untitled.cl"},
         .params = {{"N", "1024"}},
         .buffers =
             {{.name = "input", .type = type, .count = "N", .flags = {KernelAccess::ReadOnly}, .fill = Values::of("i")},
              {.name = "output", .type = type, .count = "N", .expect = Values::of("2 * input[i]")}},
         .steps = {{.target = "compute", .global = {"N"}}}},
        {{"untitled.cl", newKernel, newKernel}}, {}, "untitled", {});
}

void Document::open(const QString& path) {
    const QFileInfo file(path);
    const bool isKernel = file.suffix().compare("cl", Qt::CaseInsensitive) == 0;
    Experiment experiment;
    if (isKernel && file.isFile())
        experiment = {.sources = {file.fileName().toStdString()}, .params = {{"N", "1024"}}};
    else
        experiment = isBundled(path) ? loadExample(path) : loadExperiment(path.toStdString());
    std::vector<OpenSource> sources = readSources(experiment, file.absolutePath());
    replace(std::move(experiment), std::move(sources), file.absolutePath(), file.completeBaseName(),
            isKernel || isBundled(path) ? QString() : file.absoluteFilePath());
}

void Document::save() {
    for (OpenSource& source : m_sources) {
        if (!source.isModified())
            continue;
        write(m_folder.toStdString() / portablePath(source.name), source.bytes());
        source.savedText = source.text;
        source.exists = true;
    }
    if (m_experiment != m_savedExperiment || !QFileInfo::exists(m_path)) // or else its own layout is kept
        write(m_path.toStdString(), experimentText(m_experiment));
    m_savedExperiment = m_experiment;
    emit stateChanged();
}

/// A lone source is named after the experiment, unless it is the user's own kernel that is only now getting one.
std::vector<std::string> Document::sourceNamesAt(const QString& path) const {
    const QFileInfo file(path);
    const bool keepsKernel = m_path.isEmpty() && file.absolutePath() == m_folder;
    std::vector<std::string> names;
    for (const OpenSource& source : m_sources) {
        fs::path name = portablePath(source.name).filename();
        if (m_sources.size() == 1 && !keepsKernel)
            name = file.completeBaseName().toStdString() + ".cl";
        while (std::ranges::count(names, name.string()) > 0)
            name = name.stem().string() + "_" + name.extension().string();
        names.push_back(name);
    }
    return names;
}

QStringList Document::sourcesReplacedBy(const QString& path) const {
    QStringList replaced;
    const std::vector<std::string> names = sourceNamesAt(path);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const QFileInfo target(QFileInfo(path).dir(), qt(names[i]));
        const bool isOwn = target == QFileInfo(QDir(m_folder), qt(m_sources[i].name));
        // The experiment that this one is saved from still uses its own sources.
        if (target.exists() && (!isOwn || (m_sources[i].isModified() && !m_path.isEmpty() && path != m_path)))
            replaced.append(target.fileName());
    }
    return replaced;
}

void Document::saveAs(const QString& path) {
    const QFileInfo file(path);
    if (file.absoluteFilePath() == m_path)
        return save();
    if (file.suffix().compare("cl", Qt::CaseInsensitive) == 0)
        refuse(Code::FileError, {},
               "an experiment is saved as .json, and its kernel as .cl beside it: choose a name "
               "that ends in .json.");
    const bool wasOnDisk = !m_folder.isEmpty() && !isBundled(m_folder);
    const auto rebased = [&](const fs::path& old) {
        const QString relative = file.dir().relativeFilePath(QDir(m_folder).absoluteFilePath(qt(old.string())));
        return !wasOnDisk || old.is_absolute() ? old.string() : QDir::cleanPath(relative).toStdString();
    };
    Experiment experiment = m_experiment;
    for (std::string& folder : experiment.includeDirs)
        folder = rebased(portablePath(folder));

    std::vector<OpenSource> sources = m_sources;
    const std::vector<std::string> names = sourceNamesAt(path);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        OpenSource& source = sources[i];
        const std::string oldName = std::exchange(source.name, names[i]);
        if (!source.error.empty() || (!source.exists && !source.isModified())) {
            source.name = rebased(portablePath(oldName)); // there is nothing to copy
        } else {
            write(file.absolutePath().toStdString() / fs::path(source.name), source.bytes());
            source.savedText = source.text;
            source.exists = true;
            // Headers stay where they are.
            const std::string oldFolder = rebased(portablePath(oldName).parent_path());
            if (wasOnDisk && source.text.find("include") != std::string::npos && !oldFolder.empty() &&
                oldFolder != "." && std::ranges::count(experiment.includeDirs, oldFolder) == 0)
                experiment.includeDirs.push_back(oldFolder);
        }
        for (std::size_t k = 0; k < experiment.sources.size(); ++k)
            if (m_experiment.sources[k] == oldName)
                experiment.sources[k] = source.name;
    }
    write(path.toStdString(), experimentText(experiment));

    m_sources = std::move(sources);
    m_folder = file.absolutePath();
    m_name = file.completeBaseName();
    m_path = file.absoluteFilePath();
    m_savedExperiment = experiment;
    setExperiment(experiment);
}

QString Document::suggestedPath() const {
    return QDir(m_folder.isEmpty() || isBundled(m_folder) ? QDir::homePath() : m_folder).filePath(m_name + ".json");
}

bool Document::isModified() const {
    return m_experiment != m_savedExperiment || std::ranges::any_of(m_sources, &OpenSource::isModified);
}

void Document::edit(const QString& label, const Change& change, const QString& mergeKey) {
    Experiment after = m_experiment;
    change(after);
    if (after != m_experiment)
        m_undoStack.push(new Edit(*this, label, std::move(after), mergeKey));
}

void Document::setExperiment(const Experiment& experiment) {
    m_experiment = experiment;
    // Only saving changes the paths, and undo must not bring back those from before a Save As.
    m_experiment.sources = m_savedExperiment.sources;
    m_experiment.includeDirs = m_savedExperiment.includeDirs;
    emit experimentChanged();
    emit stateChanged();
}

void Document::setSourceText(std::size_t index, std::string text) {
    m_sources[index].text = std::move(text);
    emit sourceChanged();
    emit stateChanged();
}

FileReader Document::reader() const {
    return [this](const fs::path& name) -> std::optional<std::string> {
        for (const OpenSource& source : m_sources) {
            if (portablePath(source.name) != name)
                continue;
            if (!source.error.empty())
                throw std::runtime_error(source.error);
            return source.exists || source.isModified() ? std::optional(source.text) : std::nullopt;
        }
        return readerOf(m_folder)(name);
    };
}

} // namespace clwb::ui
