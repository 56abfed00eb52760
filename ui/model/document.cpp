#include "ui/model/document.h"

#include "core/authoring/edits.h"
#include "ui/model/examples.h"
#include "ui/style/strings.h"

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

/// Exchanges a source's text for another, and back.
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

void Document::replace(DocumentState state) {
    m_state = std::move(state);
    m_undoStack.clear();
    m_stamps.clear();

    syncSources();
    if (!path().isEmpty())
        watch(path().toStdString());
    emit replaced();
    emit experimentChanged();
    emit stateChanged();
}

void Document::openNew() {
    const ElementType type;
    const Experiment experiment{
        .sources = {"untitled.cl"},
        .params = {{"N", "1024"}},
        .buffers =
            {{.name = "input", .type = type, .count = "N", .flags = {KernelAccess::ReadOnly}, .fill = Values::of("i")},
             {.name = "output", .type = type, .count = "N", .expect = Values::of("2 * input[i]")}},
        .steps = {{.target = "compute", .global = {"N"}}}};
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
    replace({experiment,
             experiment,
             {},
             {},
             file.absolutePath(),
             file.completeBaseName(),
             isKernel || isBundled(path) ? QString() : file.absoluteFilePath()});
}

bool Document::isOnDisk() const {
    return !m_state.folder.isEmpty() && !isBundled(m_state.folder);
}

bool Document::isModified() const {
    return experiment() != m_state.savedExperiment || std::ranges::any_of(sources(), &OpenSource::isModified);
}

void Document::edit(const QString& label, const Change& change, const QString& mergeKey) {
    Experiment after = experiment();
    change(after);
    if (after != experiment())
        m_undoStack.push(new Edit(*this, label, std::move(after), mergeKey));
}

void Document::restore(const QString& label, const Experiment& earlier, const std::vector<SourceFile>& texts) {
    m_undoStack.beginMacro(label);
    edit(label, [&](Experiment& edited) { edited = earlier; });
    for (const SourceFile& file : texts)
        if (openHeader(file.name))
            m_undoStack.push(new TextEdit(*this, file));
    m_undoStack.endMacro();
}

void Document::adopt(const Experiment& experiment) {
    m_undoStack.clear();
    setExperiment(m_state.savedExperiment = experiment);
}

void Document::setExperiment(const Experiment& experiment) {
    m_state.experiment = experiment;
    syncSources();
    emit experimentChanged();
    emit stateChanged();
}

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
        watch(name);
    };
    for (const std::string& name : experiment().sources)
        add(name, Role::Kernel);
    add(experiment().reference, Role::Reference);
    for (const OpenSource& source : std::vector(old))
        if (source.role == Role::Header || source.isModified())
            add(source.name, source.role);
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
    watch(name);
    emit stateChanged();
    return true;
}

void Document::addReference(const std::string& text) {
    std::string file = name().toStdString() + "_reference.c";
    while (OpenSource::read(file, Role::Reference, m_state.folder).exists ||
           std::ranges::count(sources(), file, &OpenSource::name) > 0)
        file.insert(file.size() - 2, "_");
    m_state.sources.emplace_back(OpenSource::read(file, Role::Reference, m_state.folder)).text = text;
    edit(tr("Add reference"), [&](Experiment& experiment) { experiment.reference = file; });
}

std::string Document::attach(const std::string& stem, std::string bytes) {
    std::string file = stem + ".npy";
    for (int number = 2; m_state.attachments.contains(file) || (isOnDisk() && QDir(m_state.folder).exists(qt(file)));
         ++number)
        file = stem + std::to_string(number) + ".npy";
    m_state.attachments[file] = std::make_shared<const std::string>(std::move(bytes));
    return file;
}

std::string Document::relativePath(const QString& file) const {
    return (isOnDisk() ? QDir(m_state.folder).relativeFilePath(file) : file).toStdString();
}

FileReader Document::reader() {
    return [this](const std::filesystem::path& name) -> std::optional<std::string> {
        for (const OpenSource& source : sources()) {
            if (portablePath(source.name) != name)
                continue;
            if (!source.error.empty())
                throw std::runtime_error(source.error);
            return source.exists || source.isModified() ? std::optional(source.text) : std::nullopt;
        }
        watch(name);
        return readerOf(m_state.folder)(name);
    };
}

FileReader Document::dataReader() {
    for (const Values* values : valuesIn(m_state.experiment))
        if (values->kind == Values::Kind::File && !m_state.attachments.contains(values->file))
            watch(values->file);
    return [attachments = m_state.attachments, read = readerOf(m_state.folder)](const std::filesystem::path& name) {
        const auto attached = attachments.find(name);
        return attached == attachments.end() ? read(name) : std::optional(*attached->second);
    };
}

} // namespace clwb::ui
