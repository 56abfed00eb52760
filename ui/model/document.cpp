#include "ui/model/document.h"

#include "core/authoring/edits.h"
#include "ui/model/examples.h"
#include "ui/model/save_as_plan.h"
#include "ui/model/strings.h"

#include <QDir>
#include <QFileInfo>

#include <algorithm>

namespace clwb::ui {
namespace {

using Role = OpenSource::Role;

constexpr const char* newKernel = R"(kernel void compute(global const float *input,
                    global float *output)
{
    size_t i = get_global_id(0);
    output[i] = 2 * input[i];
}
)";

} // namespace

class Document::Edit : public QUndoCommand {
public:
    Edit(Document& document, const QString& label, Experiment after, QString mergeKey)
        : QUndoCommand(label), m_document(document), m_before(document.experiment()), m_after(std::move(after)),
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

/// Swaps a source's text with the text that this command holds, so undo and redo do the same.
class Document::TextEdit : public QUndoCommand {
public:
    TextEdit(Document& document, SourceFile other) : m_document(document), m_other(std::move(other)) {}

    void undo() override { redo(); }
    void redo() override {
        const auto source = std::ranges::find(m_document.sources(), m_other.name, &OpenSource::name);
        if (source != m_document.sources().end())
            m_document.setSourceText(source->id, std::exchange(m_other.text, source->text));
    }

private:
    Document& m_document;
    SourceFile m_other;
};

/// The part of restore()'s undo step that emits versionRestored(), in both directions.
class Document::RestoreNotice : public QUndoCommand {
public:
    explicit RestoreNotice(Document& document) : m_document(document) {}

    void undo() override { redo(); }
    void redo() override { emit m_document.versionRestored(); }

private:
    Document& m_document;
};

void Document::replace(DocumentState state) {
    m_state = std::move(state);
    m_undoStack.clear();
    m_watcher.clear();
    syncSources();
    emit replaced();
    emit experimentChanged();
    emit stateChanged();
}

void Document::openNew() {
    const ArraySpec floats{ElementType{}, {"N"}};
    const Experiment experiment{
        .sources = {"untitled.cl"},
        .params = {{"N", "1024"}},
        .buffers = {{.name = "input", .memory = floats, .flags = {KernelAccess::ReadOnly}, .fill = Values::of("i")},
                    {.name = "output", .memory = floats, .expect = Values::of("2 * input[i]")}},
        .steps = {{LaunchStep{.kernel = "compute", .global = {"N"}}}}};
    OpenSource source = OpenSource::read("untitled.cl", Role::Kernel, {});
    source.text = source.savedText = newKernel;
    source.exists = true;
    replace({experiment, experiment, {source}, {}, {}, "untitled"});
}

void Document::open(const QString& path) {
    const QFileInfo file(path);
    const bool isKernel = isKernelFile(path.toStdString()) && file.isFile();
    const Experiment experiment = isKernel          ? Experiment{.sources = {file.fileName().toStdString()}}
                                  : isBundled(path) ? loadExample(path)
                                                    : loadExperiment(path.toStdString());
    DocumentState state{experiment, experiment, {}, {}, file.absolutePath(), file.completeBaseName()};
    if (!isKernel && !isBundled(path)) {
        state.path = file.absoluteFilePath();
        state.trackExperimentFile();
    }
    replace(std::move(state));
}

void Document::save() {
    const bool wasInConflict = m_state.experimentFile.isInConflict();
    for (OpenSource& source : m_state.sources)
        if (source.needsSaving())
            source.save(m_state.folder);
    if (m_state.experimentFile.needsSaving() || !QFileInfo::exists(path()))
        m_state.saveExperimentFile();
    m_state.savedExperiment = experiment();
    watchDataFiles();
    refreshFromDisk();   // renews the watches on the files that were just replaced
    if (wasInConflict) { // the experiment can be checked again
        ++m_diskVersion;
        emit sourceChanged();
    }
    emit stateChanged();
}

void Document::saveAs(const QString& path) {
    if (isOwnPath(path))
        return save();
    m_state = SaveAsPlan(m_state, path).write();
    m_watcher.clear();
    watchDataFiles();
    adopt(Experiment(experiment())); // clears the undo stack, which would bring back the old paths
}

QStringList Document::filesReplacedBy(const QString& path) const {
    if (!isOwnPath(path))
        return SaveAsPlan(m_state, path).replacedFiles();
    QStringList replaced;
    for (const TrackedFile* file : m_state.files())
        if (file->savingOverwritesOthersWork())
            replaced.append(qt(file->path.string()));
    return replaced;
}

QStringList Document::headersSharedWith(const QString& path) const {
    return isOwnPath(path) ? QStringList() : SaveAsPlan(m_state, path).sharedHeaders();
}

bool Document::isOwnPath(const QString& path) const {
    return QFileInfo(path).absoluteFilePath() == m_state.path;
}

QString Document::suggestedPath() const {
    return QDir(m_state.isOnDisk() ? m_state.folder : QDir::homePath()).filePath(name() + ".json");
}

bool Document::isModified() const {
    return experiment() != m_state.savedExperiment || std::ranges::any_of(m_state.files(), &TrackedFile::isModified);
}

void Document::edit(const QString& label, const Change& change, const QString& mergeKey) {
    Experiment after = experiment();
    change(after);
    if (after != experiment())
        m_undoStack.push(new Edit(*this, label, std::move(after), mergeKey));
}

void Document::restore(const QString& label, const Experiment& earlier, const std::vector<SourceFile>& texts) {
    m_undoStack.beginMacro(label);
    m_undoStack.push(new RestoreNotice(*this));
    edit(label, [&](Experiment& edited) { edited = earlier; });
    for (const SourceFile& file : texts)
        if (openHeader(file.name))
            m_undoStack.push(new TextEdit(*this, file));
    m_undoStack.endMacro();
}

void Document::adopt(const Experiment& experiment) {
    m_undoStack.clear();
    m_state.savedExperiment = experiment;
    setExperiment(experiment);
}

void Document::setExperiment(const Experiment& experiment) {
    m_state.setExperiment(experiment);
    syncSources();
    emit experimentChanged();
    emit stateChanged();
}

/// Opens and watches the files that the experiment names.
/// A source that the experiment no longer names stays open for as long as it has unsaved text.
void Document::syncSources() {
    std::vector<OpenSource> old = std::exchange(m_state.sources, {});
    const auto add = [&](const std::string& name, Role role) {
        if (name.empty() || std::ranges::count(sources(), name, &OpenSource::name) > 0)
            return;
        const auto known = std::ranges::find(old, name, &OpenSource::name);
        m_state.sources
            .emplace_back(known == old.end() ? OpenSource::read(name, role, m_state.folder) : std::move(*known))
            .role = role;
        if (known != old.end())
            old.erase(known);
    };
    for (const std::string& name : experiment().sources)
        add(name, Role::Kernel);
    add(experiment().reference, Role::Reference);
    for (const OpenSource& source : std::vector(old))
        if (source.role == Role::Header || source.isModified())
            add(source.name, source.role);
    for (const TrackedFile* file : m_state.files())
        watch(file->path);
}

void Document::setSourceText(int id, std::string text) {
    std::ranges::find(m_state.sources, id, &OpenSource::id)->text = std::move(text);
    emit sourceChanged();
    emit stateChanged();
}

bool Document::openHeader(const std::string& name) {
    if (std::ranges::count(sources(), name, &OpenSource::name) > 0)
        return true;
    const OpenSource header = OpenSource::read(name, Role::Header, m_state.folder);
    if (!header.exists || !header.error.empty())
        return false;
    m_state.sources.push_back(header);
    watch(header.path);
    emit stateChanged();
    return true;
}

void Document::addReference(const std::string& text, const std::string& ending) {
    std::string file = name().toStdString() + "_reference" + ending;
    while (OpenSource::read(file, Role::Reference, m_state.folder).exists ||
           std::ranges::count(sources(), file, &OpenSource::name) > 0)
        file.insert(file.size() - ending.size(), "_");
    m_state.sources.emplace_back(OpenSource::read(file, Role::Reference, m_state.folder)).text = text;
    edit(tr("Add reference"), [&](Experiment& experiment) { experiment.reference = file; });
}

std::string Document::attach(const std::string& stem, std::string bytes) {
    std::string file = stem + ".npy";
    for (int number = 2;
         m_state.attachments.contains(file) || (m_state.isOnDisk() && QDir(m_state.folder).exists(qt(file))); ++number)
        file = stem + std::to_string(number) + ".npy";
    m_state.attachments[file] = std::make_shared<const std::string>(std::move(bytes));
    return file;
}

std::string Document::relativePath(const QString& file) const {
    return (m_state.isOnDisk() ? QDir(m_state.folder).relativeFilePath(file) : file).toStdString();
}

FileReader Document::reader() {
    if (const TrackedFile& json = m_state.experimentFile; json.isInConflict())
        refuse(Code::FileError, {}, conflictMessage(json) + " Decide above the editor which version to use.");
    return [this](const std::filesystem::path& name) -> std::optional<std::string> {
        for (const OpenSource& source : sources()) {
            if (source.path != name)
                continue;
            if (!source.error.empty())
                throw std::runtime_error(source.error);
            return source.exists || source.isModified() ? std::optional(source.text) : std::nullopt;
        }
        watch(name);
        return readerOf(m_state.folder)(name);
    };
}

DataReader Document::dataReader() {
    watchDataFiles();
    return [attachments = m_state.attachments,
            read = dataReaderOf(m_state.folder)](const std::filesystem::path& name) -> std::optional<DataFile> {
        const auto attached = attachments.find(name);
        return attached == attachments.end() ? read(name)
                                             : DataFile::inMemory(name, {*attached->second, attached->second});
    };
}

QString Document::absolutePathOf(const std::filesystem::path& file) const {
    return QDir(m_state.folder).absoluteFilePath(qt(file.string()));
}

void Document::watch(const std::filesystem::path& file) {
    if (m_state.isOnDisk() || file.is_absolute())
        m_watcher.watch(absolutePathOf(file));
}

void Document::watchDataFiles() {
    for (const Values* values : valuesIn(m_state.experiment))
        if (values->kind == Values::Kind::File && !m_state.attachments.contains(values->file))
            watch(portablePath(values->file));
}

void Document::refreshFromDisk() {
    // Times and sizes decide only for the files that are not open. Open files are compared by content.
    QStringList closedFiles = m_watcher.takeChanged();
    for (const TrackedFile* file : m_state.files())
        closedFiles.removeAll(absolutePathOf(file->path));
    bool hasChanged = !closedFiles.isEmpty();
    if (hasChanged)
        ++m_diskVersion;

    for (OpenSource& source : m_state.sources) {
        if (!source.refresh(m_state.folder))
            continue;
        hasChanged = true;
        if (source.role == Role::Header)
            ++m_diskVersion;
    }

    const Experiment before = experiment();
    const bool wasInConflict = m_state.experimentFile.isInConflict();
    hasChanged = m_state.refreshExperimentFile() || hasChanged;
    if (wasInConflict != m_state.experimentFile.isInConflict())
        ++m_diskVersion;
    if (experiment() != before) {
        emit versionRestored();
        adopt(Experiment(experiment()));
    }
    if (hasChanged) {
        emit sourceChanged();
        emit stateChanged();
    }
}

const TrackedFile* Document::firstConflict() const {
    const std::vector<const TrackedFile*> files = m_state.files();
    const auto found = std::ranges::find_if(files, &TrackedFile::isInConflict);
    return found == files.end() ? nullptr : *found;
}

void Document::resolveConflict(int id, bool takeDisksText) {
    refreshFromDisk();
    const auto source = std::ranges::find(m_state.sources, id, &OpenSource::id);
    TrackedFile& file = source == m_state.sources.end() ? m_state.experimentFile : *source;
    if (file.id != id || !file.isInConflict() || (takeDisksText && file.conflict != TrackedFile::Conflict::Edited))
        return; // the file has changed again since the user was asked
    if (takeDisksText)
        file.reload(m_state.folder);
    else
        file.keepText(m_state.folder);

    const bool isJson = source == m_state.sources.end();
    if (isJson || source->role == Role::Header)
        ++m_diskVersion;
    if (isJson) {
        m_state.parseSavedExperiment();
        m_state.setExperiment(experiment());
        if (const auto onDisk = m_state.savedExperiment; takeDisksText && onDisk && *onDisk != experiment())
            restore(tr("Load the changed file"), *onDisk, {});
    }
    emit sourceChanged();
    emit stateChanged();
}

} // namespace clwb::ui
